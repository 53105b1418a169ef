// Lays out a question from a template. Each template is filled in one pass, so no question's text is read as one.
import { at } from "../../core/lists.ts";
import { type Labelling, takeLabels } from "./labels.ts";

/** Any part can be left to its default. */
export interface Template {
  /** Has `{stem}` and `{options}`, and may have `{subject}`. */
  question?: string;
  /** One option's line. Has `{label}` and `{text}`. */
  option?: string;
  /** The line that the answer follows. Default: the question's last line if that is a heading, or else "Answer:". */
  answer?: string;
}

export interface ShownQuestion {
  stem: string;
  options: readonly string[];
}

export const DEFAULT_QUESTION = "Question: {stem}\nOptions:\n{options}";
const DEFAULT_CUE = "Answer:";

/** `{name}` is a placeholder, and `{{name}}` is the text "{name}". Other braces are text. */
const PLACEHOLDER = /\{(\{\w+\})\}|\{(\w+)\}/g;
/** A line with no placeholder that ends with a colon. */
const HEADING = String.raw`(?![^\n]*\{\w+\})[^\n]*[:：] *`;
const LAST_HEADING = new RegExp(String.raw`\n(${HEADING})\n*$`);
const OPTIONS_WITH_HEADING = new RegExp(String.raw`(?:(?:^|\n+)${HEADING})?\n?(?<!\{)\{options\}`);

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name ?? []);
}

/** With every default written out, and the answer's line apart from the question. */
export function completeTemplate({
  template = {},
  punctuation,
}: Pick<Labelling, "punctuation"> & { template?: Template }): Required<Template> {
  const { question = DEFAULT_QUESTION, option = punctuation ? "{label} {text}" : "{label}. {text}", answer } = template;
  const heading = answer === undefined ? LAST_HEADING.exec(question) : null;
  // A label brings its own space.
  const cue = fill(answer ?? heading?.[1] ?? DEFAULT_CUE, {}).trimEnd();
  return { question: question.slice(0, heading?.index), option, answer: cue };
}

export function formatQuestion(
  template: Required<Template>,
  { labels, punctuation: [before, after] = ["", ""] }: Labelling,
  { stem, options }: ShownQuestion,
  subject: string | null,
): string {
  const lines = takeLabels(labels, options.length).map((label, index) =>
    fill(template.option, { label: before + label + after, text: at(options, index) }),
  );
  const laidOut = lines.length > 0 ? template.question : template.question.replace(OPTIONS_WITH_HEADING, "").trim();
  return fill(subject === null ? withoutSubject(laidOut) : laidOut, {
    stem,
    options: lines.join("\n"),
    subject: formatSubject(subject ?? ""),
  });
}

/** The options under their heading, without the rest of the question. */
export function formatOptions(template: Required<Template>, labelling: Labelling, options: readonly string[]): string {
  const question = OPTIONS_WITH_HEADING.exec(template.question)?.[0].trim() ?? "{options}";
  return formatQuestion({ ...template, question }, labelling, { stem: "", options }, null);
}

/** An instruction's only placeholder is `{subject}`. */
export function formatInstruction(instruction: string, subject: string | null): string {
  // Given as a function, so that `$$` in a subject is not read as a replacement pattern.
  return subject === null
    ? withoutSubject(instruction)
    : instruction.replaceAll("{subject}", () => formatSubject(subject));
}

/** The words that every question starts with. Empty if it starts with a placeholder. */
export function questionOpening({ question }: Required<Template>): string {
  return at(question.trimStart().split(/[{\n]/, 1), 0).trimEnd();
}

function fill(template: string, values: Record<string, string>): string {
  return template.replace(
    PLACEHOLDER,
    (whole, text: string | undefined, name: string) => text ?? values[name] ?? whole,
  );
}

function withoutSubject(text: string): string {
  return text.replace(/( about)? ?(?<!\{)\{subject\}/g, "");
}

/** MMLU's subjects are identifiers, such as `college_physics`. */
function formatSubject(subject: string): string {
  return /^[a-z]+(_[a-z]+)+$/.test(subject) ? subject.replaceAll("_", " ") : subject;
}
