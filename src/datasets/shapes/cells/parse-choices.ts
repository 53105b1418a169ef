// Parses the options out of one list or map, in the many layouts that datasets use.
import { getOrMake, times } from "../../../core/lists.ts";
import { filterByName, type Role, splitWords } from "../columns/known-names.ts";
import { positionInSeries } from "../columns/numbered-series.ts";
import { isNumber, isScalar, mostly, parseFlag, textOf, type Value } from "./values.ts";

/** An option as the file gives it. It may be blank. */
export interface Choice {
  text: string;
  /** The labels by which an answer may refer to this option. */
  labels: string[];
  /** Set if the option has its own right-or-wrong flag. */
  right?: boolean;
}

/** Conventions of a whole column, which decide how to read numbers that are ambiguous in a single row. */
interface ColumnConventions {
  /** Whether maps go from option text to score, and not from label to text. Null if no row shows which. */
  scored: boolean | null;
  /** Whether options are pairs of a numeric label and a text. */
  numbered: boolean;
}

export function detectConventions(values: readonly (Value | undefined)[]): ColumnConventions {
  const shown = values.flatMap((value) => (value instanceof Map ? (showsScores([...value]) ?? []) : []));
  const isNumbered = (list: Value[]): boolean => areLabels(list.map((pair) => (isPair(pair) ? textOf(pair[0]) : "")));
  return {
    scored: shown.length > 0 ? mostly(shown, Boolean) : null,
    numbered: mostly(values, (value) => Array.isArray(value) && isNumbered(value)),
  };
}

/** Null if the value is not a list or map of options. */
export function parseChoices(value: Value | undefined, { scored, numbered }: ColumnConventions): Choice[] | null {
  if (Array.isArray(value))
    return value.map((option) => (numbered && isPair(option) ? pairedChoice(option) : parseChoice(option)));
  if (!(value instanceof Map)) return null;

  const entries = [...value];
  const lists = entries.flatMap(([key, list]) => (Array.isArray(list) ? [{ key, list }] : []));
  if (lists[0]) {
    const { length } = lists[0].list;
    if (lists.some(({ list }) => list.length !== length)) return null;
    return times(length, (index) => parseChoice(new Map(lists.map(({ key, list }) => [key, list[index] ?? null]))));
  }
  // Three or more values with only two distinct numbers are scores, not options.
  if (areNumbers(entries) && (scored ?? (entries.length > 2 && new Set(value.values()).size <= 2)))
    return entries.map(([key, score]) => ({ text: textOf(key), labels: [], right: isRight(score) }));
  // The order of an object's keys is often a serialiser's, and not the author's.
  if (areLabels([...value.keys()])) entries.sort(([a], [b]) => numberOf(a) - numberOf(b));
  return entries.map(([key, option]) => ({ ...parseChoice(option), labels: labelsOfName(key) }));
}

export function parseChoice(value: Value | undefined): Choice {
  if (isPair(value) && (typeof value[1] === "boolean" || /^[a-z]$/i.test(textOf(value[0])))) return pairedChoice(value);
  if (Array.isArray(value) && value.every((part) => isNumber(textOf(part))))
    return { text: value.map(textOf).join(", "), labels: [] };
  if (!(value instanceof Map)) return { text: textOf(value), labels: [] };

  const keys = keysOf(value);
  if (keys.text === undefined) {
    const [only, ...others] = value;
    return only && others.length === 0 ? { text: textOf(only[1]), labels: [only[0]] } : { text: "", labels: [] };
  }
  const title = keys.text === "title" ? "" : textOf(value.get("title"));
  const text = textOf(value.get(keys.text));
  const flag = keys.flag === undefined ? null : parseFlag(value.get(keys.flag));
  return {
    text: title === "" ? text : `(Title: ${title}) ${text}`,
    labels: keys.label === undefined ? [] : [textOf(value.get(keys.label))],
    ...(flag !== null && { right: flag }),
  };
}

/** A column or key called "Option B" is named by an answer of "option_b", or of "B". */
export function labelsOfName(name: string): string[] {
  const letter = positionInSeries(splitWords(name))?.letter;
  return letter ? [name, letter] : [name];
}

function isPair(value: Value | undefined): value is [Value, Value] {
  return Array.isArray(value) && value.length === 2;
}

/** A label and a text, or a text and a flag. */
function pairedChoice([first, second]: [Value, Value]): Choice {
  if (typeof second === "boolean") return { text: textOf(first), labels: [], right: second };
  return { text: textOf(second), labels: [textOf(first)] };
}

/** Null for a map such as {A: 0, B: 1}, which could be either. */
function showsScores(entries: readonly [string, Value][]): boolean | null {
  if (!areNumbers(entries)) return false;
  if (!areLabels(entries.map(([key]) => key))) return true;
  return entries.every(([, score]) => parseFlag(score) !== null) ? null : false;
}

function areNumbers(entries: readonly [string, Value][]): boolean {
  return entries.every(([, score]) => typeof score === "boolean" || (isScalar(score) && isNumber(textOf(score))));
}

/** Letters or numbers that run from A, 0 or 1, in any order. */
function areLabels(names: readonly string[]): boolean {
  const numbers = names.map(numberOf).sort((a, b) => a - b);
  return numbers.every((number, index) => number === index + Math.min(numbers[0] ?? 0, 1));
}

function numberOf(label: string): number {
  return positionInSeries(splitWords(label))?.number ?? NaN;
}

function isRight(score: Value): boolean {
  return parseFlag(score) ?? Number(textOf(score)) > 0;
}

const knownKeys = new Map<string, ReturnType<typeof keysOf>>();

/** Cached, since a large file has a million options with the same keys. */
function keysOf(option: Map<string, Value>): Partial<Record<"text" | "label" | "flag", string>> {
  const names = [...option.keys()];
  if (knownKeys.size > 100) knownKeys.clear();
  return getOrMake(knownKeys, names.join("\n"), () => {
    const keys = names.map((name) => ({ name, words: splitWords(name) }));
    const best = (role: Role, other?: string): string | undefined =>
      filterByName(role, keys).find(({ name }) => name !== other)?.name;
    const text = best("optionText");
    return { text, label: best("optionLabel", text), flag: best("optionFlag", text) };
  });
}
