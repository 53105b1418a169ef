// Reads each row's options from the columns that hold them.
import { at, commonest } from "../../../core/lists.ts";
import { parseLiteral } from "../../files/python-literal.ts";
import { answerRank, hasWord } from "../columns/known-names.ts";
import type { Column, DataFrame, Row } from "../data-frame.ts";
import { isDoubtfulLabel, splitOptions, splitPrefixes } from "./option-labels.ts";
import { type Choice, detectConventions, labelsOfName, parseChoice, parseChoices } from "./parse-choices.ts";
import { mostly, type Value } from "./values.ts";

const SEPARATORS = ["\n\n", "\n", "||", "|", ";"];
const BROKEN_LIST = /^[[{]\s*["']/;
/** Marks on the right option or its column name, in files that have no answer column. */
const CALLED_RIGHT = /[([]correct( answer)?[)\]]$/i;
const MARK = new RegExp(`^[*✓✔](?=[^*]+$)|[*✓✔]$(?<=^[^*]+.)|${CALLED_RIGHT.source}`, "i");

/** Returns an empty list if the row has no options. */
export type OptionReader = (row: Row) => Choice[];

export function createOptionReader(
  frame: DataFrame,
  columns: readonly Column[],
  question: Column | undefined,
): OptionReader {
  const hasAnswers = frame.without(columns).some(({ words }) => answerRank(words) !== null);
  const raw = createRawReader(columns, question, hasAnswers);
  const sample = question?.rows ?? frame.sample;
  const marks = (row: Row): number => raw(row).filter(({ text }) => MARK.test(text)).length;
  const isMarked = !hasAnswers && sample.length > 1 && mostly(sample, (row) => marks(row) === 1);
  const read = isMarked ? (row: Row) => raw(row).map(withoutMark) : raw;
  const lists = sample.map((row) => read(row).map(({ text }) => text));
  // Initials can look like a full set of labels in one question, but not in most questions.
  const usuallyLabelled = mostly(
    lists,
    (texts) => hasLabels(texts) || (lists.length > 2 && splitPrefixes(texts)?.isComplete === true),
  );
  return (row) => withoutLabels(read(row), usuallyLabelled);
}

export function hasOptions(choices: readonly Choice[]): boolean {
  return choices.filter(({ text }) => text !== "").length >= 2;
}

/** Parses a list or map that is written in a text cell. Other values are unchanged. */
export function parseIfLiteral(value: Value | undefined): Value | undefined {
  return (typeof value === "string" && /^\s*[[({]/.test(value) ? parseLiteral(value.trim()) : undefined) ?? value;
}

function createRawReader(columns: readonly Column[], question: Column | undefined, hasAnswers: boolean): OptionReader {
  if (columns.length !== 1) {
    const labelled = columns.map((column) => ({
      column,
      labels: labelsOfName(column.name),
      ...(CALLED_RIGHT.test(column.name) && { right: true }),
    }));
    return (row) => labelled.map(({ column, ...fromName }) => ({ ...parseChoice(column.get(row)), ...fromName }));
  }
  const column = at(columns, 0);
  const split = column === question ? () => [] : createSplitter(column);
  const conventions = detectConventions(column.values.map(parseIfLiteral));
  // Where another column gives the answers, {"A": 0, "B": 1} holds options and not their scores.
  if (hasAnswers && !/score/i.test(column.name)) conventions.scored ??= false;
  return (row) => {
    const listed = column === question ? null : parseChoices(parseIfLiteral(column.get(row)), conventions);
    if (listed) return listed;
    const text = column.textAt(row);
    const found = splitOptions(text);
    if (found && (column === question || !found.hasLead))
      return found.options.map(({ label, ...option }) => ({ ...option, labels: [label] }));
    return split(text).map((part) => ({ text: part.trim(), labels: [] }));
  };
}

/** Splits cells such as "Oak | Ash | Elm". A list literal that failed to parse is not split. */
function createSplitter({ texts, words }: Column): (text: string) => string[] {
  const separator = SEPARATORS.find((candidate) => mostly(texts, (text) => text.includes(candidate)));
  if (separator === "|") return (text) => splitCell(text.replace(/^\|(.*)\|$/, "$1"), separator);
  if (separator) return (text) => splitCell(text, separator);
  // An option may itself contain a comma. Its row then has more parts than usual, and is not split.
  const comma = mostly(texts, (text) => text.includes(", ")) ? /,(?!\d{3}\b)/ : ",";
  const usual = texts.length > 0 ? commonest(texts.map((text) => text.split(comma).length)) : 0;
  // A column of wrong answers may hold just one, such as "No, it is not".
  if (usual < 3 && hasWord(words, "wrong")) return (text) => (BROKEN_LIST.test(text) ? [] : [text]);
  return (text) => (text.split(comma).length === usual ? splitCell(text, comma) : []);
}

/** Splits, after removing the brackets of "[oak, ash]" or "{oak,ash}". */
function splitCell(text: string, separator: string | RegExp): string[] {
  if (BROKEN_LIST.test(text)) return [];
  return (/^[[{][^[\]{}]*[\]}]$/.test(text) ? text.slice(1, -1) : text).split(separator);
}

function withoutMark(choice: Choice): Choice {
  return { ...choice, text: choice.text.replace(MARK, "").trim(), right: MARK.test(choice.text) };
}

/** Initials such as "B. Smith" and "A. Jones" are not labels, so labels with dots must be in order. */
function hasLabels(texts: readonly string[]): boolean {
  const found = splitPrefixes(texts);
  if (!found) return false;
  if (found.isComplete && found.isInOrder) return true;
  const labelled = texts.filter((text) => /^\(?\w\)/.test(text) && !isDoubtfulLabel(text));
  return labelled.length === texts.length;
}

/** Strips labels. If the file's other questions have no labels, doubtful labels are kept as text. */
function withoutLabels(choices: Choice[], usuallyLabelled: boolean): Choice[] {
  const texts = choices.map(({ text }) => text);
  const found = splitPrefixes(texts);
  if (!found || !(usuallyLabelled || (found.isComplete && hasLabels(texts) && !texts.some(isDoubtfulLabel))))
    return choices;
  const bare = choices.map((choice, index) => {
    const { label, text } = at(found.parts, index);
    // If the options' own labels are out of order, they replace the labels of their columns.
    return { ...choice, text, labels: [...(found.isInOrder ? choice.labels : []), label] };
  });
  // Some options are labelled twice.
  return withoutLabels(bare, false);
}
