// Reads plain text with one question after another, in the formats of Aiken, LogiQA and OpenTriviaQA.
import { InputError } from "../../core/errors.ts";
import type { Value } from "../shapes/cells/values.ts";
import { SAVE_AS_ADVICE } from "./detect-format.ts";
import { checkRows } from "./limits.ts";
import type { RecordRow, Table } from "./table.ts";

/** The layout is detected from this many leading characters. */
export const SAMPLE_LENGTH = 32_768;
const KEY_WORD = "(?:(?:the )?(?:correct |right )?answer|correct(?: option)?|ans|key|respuesta|réponse|antwort|答案)";
/** The start of an answer line: "ANSWER:", "**Answer:**", "Ans.", or just "Answer" before a single label. */
const KEY = String.raw`[ \t*]{0,20}${KEY_WORD}(?:[ \t*]{0,20}[:：=.]\**|(?: is| -)? (?=\(?\w\)?\.?(?!.)))`;
const EXPLANATION = String.raw`[ \t*]{0,20}(?:explanation|rationale|feedback|solution|reason|解析)[ \t*]{0,20}[:：]\**`;
const DETAIL = String.raw`(?:points?|marks?|topic|category|difficulty|reference):`;
const OPTION = String.raw`[ \t]{0,20}\(?[a-z][.)、]`;
/** The remaining lines of a paragraph, if it is followed by another question or by the end of the text. */
const REST_OF_PARAGRAPH = String.raw`(?:(?:\n(?!${OPTION}).+){1,40}(?=\n\n\s{0,80}(?!${OPTION})\S|\s{0,80}$))?`;
/** Lines after the answer that belong to the same question, such as an explanation. */
const REMARKS = String.raw`(?:\n{1,4}${EXPLANATION}.*${REST_OF_PARAGRAPH}|\n${DETAIL}.*){0,8}`;
const NUMBERING = /^(?:q(?:uestion)? ?)?\d{1,6}(?:[.):]\s|、)\s*|^q(?:uestion)?(?::| ?\d+\n)\s*/i;
/** A horizontal rule between questions. */
const RULE = /^[-=_*]{3,}\n\s*/;
/** A short first paragraph with no closing punctuation, followed by a question. */
const TITLE = new RegExp(String.raw`^\s{0,80}[^\n?]{0,80}[^\s?.:!](?=\n\n\s*(?!${OPTION})\S)`, "i");
/** The first label appears twice, which means that two questions have run together. */
const TWO_LISTS = /^(\(?[Aa][.)])[^]*\n\1/m;

interface Layout {
  /** Each match ends a question. */
  between: RegExp;
  /** Undefined if the text does not fit the layout. The field `list` has one option on each line. */
  fields: (text: string) => Fields | undefined;
}

type Fields = Partial<Record<string, string>>;

const FIRST_OPTION = new RegExp(String.raw`\n(?:${OPTION}|\(?1[.)])`, "i");
const BEFORE_FIELD = new RegExp(String.raw`\n(?=${KEY}|${EXPLANATION})`, "i");
const FIELD = new RegExp(`^(?:${KEY}(?<answer>.*)|${EXPLANATION}(?<explanation>[^]*))`, "i");

/** Aiken: the question with its options, then "ANSWER: B" and any explanation, in either order. */
function aikenFields(text: string): Fields | undefined {
  const start = text.search(FIRST_OPTION);
  if (start < 0) return undefined;
  const [options = "", ...rest] = text.slice(start).split(BEFORE_FIELD);
  const field = (name: string): string | undefined =>
    rest.map((part) => FIELD.exec(part)?.groups?.[name]).find(Boolean);
  return { question: text.slice(0, start) + options, answer: field("answer"), explanation: field("explanation") };
}

/** OpenTriviaQA: "#Q question", "^ right option", and "A option" for each. */
const OPEN_TRIVIA = /^#Q\s(?<question>[^]*?)\n\^\s(?<answer>.*)\n(?<list>[^]+)$/;
/** LogiQA: the key, the passage, the question and the options, a line each. */
const LOGIQA = /^(?<answer>[a-e])\n(?<passage>.+)\n(?<question>.+)\n(?<list>.+\n[^]+)$/;

const LAYOUTS: Layout[] = [
  { between: /\n(?=#Q\s)/g, fields: (text) => OPEN_TRIVIA.exec(text)?.groups },
  { between: /\n\n/g, fields: (text) => LOGIQA.exec(text)?.groups },
  { between: new RegExp(String.raw`\n${KEY}.*${REMARKS}`, "gi"), fields: aikenFields },
];

/** Null if the text fits no layout. Throws for GIFT and YAML, which are recognised but not supported. */
export function readPlainTextQuestions(whole: string): Table | null {
  const sample = withTrimmedLines(whole.slice(0, SAMPLE_LENGTH));
  const layout = LAYOUTS.find(({ between, fields }) => {
    const blocks = [...splitBlocks(sample, between)];
    const keyed = blocks.filter((block) => fields(block.text)?.answer !== undefined);
    return 2 * keyed.length >= Math.max(blocks.length, 1);
  });
  // A YAML record may contain text that looks like an Aiken question.
  if (!layout || /^ *- \w+: /m.test(sample)) refuseOtherFormats(sample);
  if (!layout) return null;

  const text = withTrimmedLines(whole);
  const body = text.replace(TITLE, (title) => title.replace(/.+/g, ""));
  const rows: RecordRow[] = [];
  const blocks = [...splitBlocks(body, layout.between)];
  const isNumbered = 2 * blocks.filter((block) => NUMBERING.test(block.text)).length > blocks.length;
  for (const { line, text: block } of blocks) {
    const place = `line ${line}`;
    const groups = layout.fields(block);
    if (!groups) rows.push({ place, fault: "it is not laid out as the other questions are" });
    else if (TWO_LISTS.test(groups.question ?? ""))
      rows.push({ place, fault: "it has two lists of options (an answer's line may be missing)" });
    else rows.push({ place, value: toRecord(isNumbered ? withPassage(groups) : groups) });
    checkRows(rows.length);
  }
  return { kind: "records", rows, notes: body === text ? [] : ["Its first line was taken for a title."] };
}

function* splitBlocks(text: string, between: RegExp): Generator<{ line: number; text: string }> {
  let [start, line] = [0, 1];
  const ends = Array.from(text.matchAll(between), (match) => match.index + match[0].length);
  for (const end of [...ends, text.length]) {
    const block = text.slice(start, end);
    const blank = block.slice(0, block.length - block.trimStart().length);
    if (blank !== block) yield { line: line + countLineBreaks(blank), text: block.trim().replace(RULE, "") };
    [start, line] = [end, line + countLineBreaks(block)];
  }
}

function withTrimmedLines(text: string): string {
  return text
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
}

function countLineBreaks(text: string): number {
  return text.split("\n").length - 1;
}

/** In a file of numbered questions, text above a question's number is its passage. */
function withPassage(fields: Fields): Fields {
  const { question = "" } = fields;
  const [passage, asked, ...more] = question.split(/\n(?=(?:q(?:uestion)? ?)?\d{1,6}[.):]\s)/i);
  // Several numbers are a list within the question.
  return asked && more.length === 0 && !NUMBERING.test(question) ? { ...fields, passage, question: asked } : fields;
}

function toRecord({ list, question = "", ...others }: Fields): Value {
  const record = new Map<string, Value>([["question", question.replace(NUMBERING, "")]]);
  // LogiQA and OpenTriviaQA punctuate labels in several ways, so labels are normalised to "A) ".
  const options = list?.split(/\n+/).map((line) => line.trim().replace(/^([A-Z])(?:[.?,]\s*|\s+|$)/, "$1) "));
  if (options) record.set("options", options);
  for (const [name, value] of Object.entries(others)) if (value !== undefined) record.set(name, value);
  return record;
}

function refuseOtherFormats(sample: string): void {
  const lines = sample.split("\n").filter((line) => !/^\s*(#|\/\/|---|$)/.test(line));
  const blocks = sample.split("\n\n").filter((block) => block.trim() !== "");
  const share = (texts: string[], form: RegExp): number =>
    texts.filter((text) => form.test(text)).length / texts.length;
  if (share(blocks, /(?<![\\^_}])\{\s*([=~#][^{}]*|(T|F|TRUE|FALSE)\s*(#[^{}]*)?)\}/) >= 0.5)
    throw new InputError(`it is in Moodle's GIFT format. Export it as Aiken instead. Or: ${SAVE_AS_ADVICE}`);
  const keyed = share(lines, /^\s*(- (?!\w[.)] )|[\w"'][\w"' -]*:(\s|$))/);
  const isNested = share(lines, /^\s+[\w"'-]|^- /) > 0.5;
  if ((isNested || sample.includes("\n---\n")) && (keyed > 0.5 || /^- \w+:/.test(lines[0] ?? "")))
    throw new InputError(`it is YAML. ${SAVE_AS_ADVICE}`);
}
