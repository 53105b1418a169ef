import { at } from "../../core/lists.ts";
import type { Message, Prompt } from "../../core/model.ts";
import type { OptionId } from "../../core/question.ts";
import { type Labelling, takeLabels } from "./labels.ts";
import {
  completeTemplate,
  formatInstruction,
  formatOptions,
  formatQuestion,
  questionOpening,
  type ShownQuestion,
  type Template,
} from "./template.ts";

export const LAYOUTS = ["prefill", "chat", "plain"] as const;
export type Layout = (typeof LAYOUTS)[number];

export const ONLY_OPTIONS = "Your output should only include options, and nothing else.";
export const DEFAULT_INSTRUCTION = `The following are multiple choice questions about {subject}. ${ONLY_OPTIONS}`;
export const OPEN_INSTRUCTION = `The following are questions about {subject}. ${ONLY_OPTIONS}`;
export const CLASS_INSTRUCTION = `Classify each text: choose the option that describes it best. ${ONLY_OPTIONS}`;

/** Replaces the text of an option that has been ruled out. */
export const MASK = "[MASK]";

export interface ShownExample extends ShownQuestion {
  /** Null if the example has no options. `goldText` is then its answer. */
  gold: OptionId | null;
  goldText?: string;
  /** The reasoning that leads to the right answer. Only a chain of thought shows it. */
  rationale?: string;
  /** Set only if a template shows it. */
  subject?: string | null;
}

/** How one arm's prompts are worded. */
export interface PromptStyle extends Labelling {
  layout: Layout;
  /** May be empty. */
  instruction: string;
  template?: Template;
}

export interface PromptParts extends PromptStyle {
  subject: string | null;
  examples: readonly ShownExample[];
  question: ShownQuestion;
  /** The start of the model's reply. */
  reasoning?: string;
  /** The examples have the question's options, which are listed once, after the instruction. */
  listsOnce?: boolean;
}

/** Overrides the layout's wording of replies. */
export interface ReplyOptions {
  /** The start of the reply to the question. */
  begun?: string;
  /** Formats an example's rationale, which precedes its label. */
  work?: (rationale: string) => string;
}

export function buildPrompt(parts: PromptParts, { begun, work }: ReplyOptions = {}): Prompt {
  const { layout, subject, examples, question, listsOnce } = parts;
  const template = completeTemplate(parts);
  const list = listsOnce ? formatOptions(template, parts, question.options) : "";
  const opening = [formatInstruction(parts.instruction, subject), list].filter((text) => text !== "");
  const cueIsUsers = layout === "chat";
  const asked = (shown: ShownQuestion, about: string | null = null): string =>
    formatQuestion(template, parts, listsOnce ? { ...shown, options: [] } : shown, about) +
    (cueIsUsers ? `\n${template.answer}` : "");
  const solution = (example: ShownExample): string => {
    if (work && example.rationale !== undefined) return `${work(example.rationale)} ${rightAnswer(example, parts)}`;
    return cueIsUsers ? rightAnswer(example, parts) : `${template.answer} ${rightAnswer(example, parts)}`;
  };
  const prefill = begun ?? (cueIsUsers ? "" : template.answer);

  if (layout === "plain") {
    const solved = examples.map((example) => `${asked(example, example.subject)}\n${solution(example)}`);
    return { kind: "plain", text: [...opening, ...solved, `${asked(question, subject)}\n${prefill}`].join("\n\n") };
  }
  const system: Message[] = opening.length > 0 ? [{ role: "system", content: opening.join("\n\n") }] : [];
  const turns = examples.flatMap((example): Message[] => [
    { role: "user", content: asked(example, example.subject) },
    { role: "assistant", content: solution(example) },
  ]);
  return {
    kind: "chat",
    messages: [...system, ...turns, { role: "user", content: asked(question, subject) }],
    prefill,
  };
}

/** Adds the answer's opening bracket, if it has one, so that the label itself comes next. */
export function upToLabel(prompt: Prompt, style: PromptStyle): Prompt {
  const [before] = answerBrackets(style);
  if (before === "") return prompt;
  return prompt.kind === "plain"
    ? { ...prompt, text: `${prompt.text} ${before}` }
    : { ...prompt, prefill: `${prompt.prefill} ${before}` };
}

/** Stop strings. Plain text has no end of turn, so the model would otherwise invent the next question. */
export function stopsFor(style: PromptStyle): string[] {
  return style.layout === "plain" ? [`\n${questionOpening(completeTemplate(style)) || "\n"}`] : [];
}

/** An answer keeps its label's brackets, except in the chat layout, where no reply can be begun with one. */
export function answerBrackets({ punctuation, layout }: PromptStyle): [before: string, after: string] {
  return punctuation?.[0] && layout !== "chat" ? punctuation : ["", ""];
}

function rightAnswer({ options, gold, goldText = "" }: ShownExample, style: PromptStyle): string {
  const [before, after] = answerBrackets(style);
  return gold === null ? goldText : before + at(takeLabels(style.labels, options.length), gold) + after;
}
