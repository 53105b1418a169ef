import { at } from "../../core/lists.ts";
import type { Message, Prompt } from "../../core/model.ts";
import type { OptionId } from "../../core/question.ts";
import { labelsFor } from "./labels.ts";

export const LAYOUTS = ["prefill", "chat", "plain"] as const;
export type Layout = (typeof LAYOUTS)[number];

export const ONLY_OPTIONS = "Your output should only include options, and nothing else.";
export const DEFAULT_INSTRUCTION = `The following are multiple choice questions about {subject}. ${ONLY_OPTIONS}`;
export const OPEN_INSTRUCTION = `The following are questions about {subject}. ${ONLY_OPTIONS}`;

/** Stands for the text of an option that is ruled out. */
export const MASK = "[MASK]";

const CUE = "Answer:";

export interface ShownQuestion {
  stem: string;
  options: readonly string[];
}

export interface ShownExample extends ShownQuestion {
  /** Null where it has no options, and `goldText` is its answer. */
  gold: OptionId | null;
  goldText?: string;
  /** The reasoning that leads to the right answer. Only a chain of thought shows it. */
  rationale?: string;
}

export interface PromptParts {
  layout: Layout;
  instruction: string;
  subject: string | null;
  examples: readonly ShownExample[];
  question: ShownQuestion;
  /** Text with which the reply has already begun. */
  reasoning?: string;
}

/** How replies are worded, where that is not as the layout has it. */
export interface Replies {
  /** The reply to the question so far. */
  begun?: string;
  /** What comes before the label of an example that has a rationale. */
  work?: (rationale: string) => string;
}

export function buildPrompt(parts: PromptParts, { begun, work }: Replies = {}): Prompt {
  const { layout, instruction, subject, examples, question } = parts;
  const opening = withSubject(instruction, subject);
  const cueIsUsers = layout === "chat";
  const asked = (shown: ShownQuestion): string => (cueIsUsers ? `${block(shown)}\n${CUE}` : block(shown));
  const solution = (example: ShownExample): string => {
    if (work && example.rationale !== undefined) return `${work(example.rationale)} ${rightLabel(example)}`;
    return cueIsUsers ? rightLabel(example) : `${CUE} ${rightLabel(example)}`;
  };
  const prefill = begun ?? (cueIsUsers ? "" : CUE);

  if (layout === "plain") {
    const solved = examples.map((example) => `${asked(example)}\n${solution(example)}`);
    return { kind: "plain", text: [opening, ...solved, `${asked(question)}\n${prefill}`].join("\n\n") };
  }
  const turns = examples.flatMap((example): Message[] => [
    { role: "user", content: asked(example) },
    { role: "assistant", content: solution(example) },
  ]);
  return {
    kind: "chat",
    messages: [{ role: "system", content: opening }, ...turns, { role: "user", content: asked(question) }],
    prefill,
  };
}

/** Plain text has no end of turn, so the model would go on to invent the next question. */
export function stopsFor(layout: Layout): string[] {
  return layout === "plain" ? ["\nQuestion:"] : [];
}

function withSubject(instruction: string, subject: string | null): string {
  // Given as a function, so that `$$` in a subject is not read as a replacement pattern.
  return subject === null
    ? instruction.replace(/( about)? ?\{subject\}/g, "")
    : instruction.replaceAll("{subject}", () => inWords(subject));
}

/** MMLU's subjects are identifiers, such as `college_physics`. */
function inWords(subject: string): string {
  return /^[a-z]+(_[a-z]+)+$/.test(subject) ? subject.replaceAll("_", " ") : subject;
}

function block({ stem, options }: ShownQuestion): string {
  const lines = labelsFor(options.length).map((label, index) => `${label}. ${at(options, index)}`);
  return [`Question: ${stem}`, ...(lines.length > 0 ? ["Options:"] : []), ...lines].join("\n");
}

function rightLabel({ options, gold, goldText = "" }: ShownExample): string {
  return gold === null ? goldText : at(labelsFor(options.length), gold);
}
