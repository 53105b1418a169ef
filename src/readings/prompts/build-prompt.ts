import { at } from "../../core/lists.ts";
import type { Message, Prompt } from "../../core/model.ts";
import type { OptionId } from "../../core/question.ts";
import { takeLabels } from "./labels.ts";

export const LAYOUTS = ["prefill", "chat", "plain"] as const;
export type Layout = (typeof LAYOUTS)[number];

export const ONLY_OPTIONS = "Your output should only include options, and nothing else.";
export const DEFAULT_INSTRUCTION = `The following are multiple choice questions about {subject}. ${ONLY_OPTIONS}`;
export const OPEN_INSTRUCTION = `The following are questions about {subject}. ${ONLY_OPTIONS}`;

/** Replaces the text of an option that has been ruled out. */
export const MASK = "[MASK]";

const CUE = "Answer:";

export interface ShownQuestion {
  stem: string;
  options: readonly string[];
}

export interface ShownExample extends ShownQuestion {
  /** Null if the example has no options. `goldText` is then its answer. */
  gold: OptionId | null;
  goldText?: string;
  /** The reasoning that leads to the right answer. Only a chain of thought shows it. */
  rationale?: string;
}

/** How one arm's prompts are worded. */
export interface PromptStyle {
  /** By position. Their number is the most options that one prompt can hold. */
  labels: readonly string[];
  layout: Layout;
  instruction: string;
}

export interface PromptParts extends PromptStyle {
  subject: string | null;
  examples: readonly ShownExample[];
  question: ShownQuestion;
  /** The start of the model's reply. */
  reasoning?: string;
}

/** Overrides the layout's wording of replies. */
export interface ReplyOptions {
  /** The start of the reply to the question. */
  begun?: string;
  /** Formats an example's rationale, which precedes its label. */
  work?: (rationale: string) => string;
}

export function buildPrompt(parts: PromptParts, { begun, work }: ReplyOptions = {}): Prompt {
  const { labels, layout, instruction, subject, examples, question } = parts;
  const opening = withSubject(instruction, subject);
  const cueIsUsers = layout === "chat";
  const asked = (shown: ShownQuestion): string =>
    cueIsUsers ? `${formatQuestion(shown, labels)}\n${CUE}` : formatQuestion(shown, labels);
  const solution = (example: ShownExample): string => {
    if (work && example.rationale !== undefined) return `${work(example.rationale)} ${rightLabel(example, labels)}`;
    return cueIsUsers ? rightLabel(example, labels) : `${CUE} ${rightLabel(example, labels)}`;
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

/** Stop strings. Plain text has no end of turn, so the model would otherwise invent the next question. */
export function stopsFor(layout: Layout): string[] {
  return layout === "plain" ? ["\nQuestion:"] : [];
}

function withSubject(instruction: string, subject: string | null): string {
  // Given as a function, so that `$$` in a subject is not read as a replacement pattern.
  return subject === null
    ? instruction.replace(/( about)? ?\{subject\}/g, "")
    : instruction.replaceAll("{subject}", () => formatSubject(subject));
}

/** MMLU's subjects are identifiers, such as `college_physics`. */
function formatSubject(subject: string): string {
  return /^[a-z]+(_[a-z]+)+$/.test(subject) ? subject.replaceAll("_", " ") : subject;
}

function formatQuestion({ stem, options }: ShownQuestion, labels: readonly string[]): string {
  const lines = takeLabels(labels, options.length).map((label, index) => `${label}. ${at(options, index)}`);
  return [`Question: ${stem}`, ...(lines.length > 0 ? ["Options:"] : []), ...lines].join("\n");
}

function rightLabel({ options, gold, goldText = "" }: ShownExample, labels: readonly string[]): string {
  return gold === null ? goldText : at(takeLabels(labels, options.length), gold);
}
