// Works out which class each label in a file stands for.
import { at, groupBy } from "../../core/lists.ts";
import type { Class } from "../../core/question.ts";
import { AmbiguousDataError, type Findings } from "../errors.ts";

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });
const WHOLE_NUMBER = /^\d+$/;

/** "Card arrival" and "card_arrival" are one label, and so are "2" and "2.0". */
export function foldLabel(label: string): string {
  return label
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_]+/g, " ")
    .replace(/^(-?\d+)\.0+$/, "$1");
}

/** The distinct labels, each in its commonest spelling. They are sorted, so that the order of the rows changes no prompt. */
export function classesAmong(labels: readonly string[]): Class[] {
  const spellings = [...groupBy(labels, (label) => label)]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || NATURAL_ORDER.compare(a, b))
    .map(([label]) => label);
  const names = Array.from(groupBy(spellings, foldLabel).values(), (alike) => at(alike, 0));
  return names.sort(NATURAL_ORDER.compare).map((name) => ({ name }));
}

/**
 * Maps labels to their classes' indices, leaving out those that have none. A label is a class's `label` or its name, or
 * else its place in the list: from 0, unless only counting from 1 fits. `countedFrom` is set in that last case.
 */
export function matchLabels(
  labels: Iterable<string>,
  classes: readonly Class[],
): { indices: Map<string, number>; countedFrom?: number } {
  const distinct = [...new Set(labels)];
  const keys = (["name", "label"] as const).flatMap((key) =>
    classes.flatMap((one, index) => (one[key] === undefined ? [] : [[one[key], index] as const])),
  );
  const [exact, folded] = [new Map(keys), new Map(keys.map(([key, index]) => [foldLabel(key), index]))];
  const numbers = distinct
    .map(foldLabel)
    .filter((label) => WHOLE_NUMBER.test(label))
    .map(Number);
  const isByPlace = numbers.length > 0 && [...folded.keys()].every((key) => !WHOLE_NUMBER.test(key));
  const countedFrom = Number(numbers.includes(classes.length) && !numbers.includes(0));
  if (isByPlace) for (const index of classes.keys()) folded.set(String(index + countedFrom), index);
  const entries = distinct.flatMap((label) => {
    const index = exact.get(label) ?? folded.get(foldLabel(label));
    return index === undefined ? [] : [[label, index] as const];
  });
  return { indices: new Map(entries), ...(isByPlace && { countedFrom }) };
}

/** Throws if labels that are places in the list could be counted in two ways, since the wrong way shifts every answer. */
export function checkNumbering(
  labels: Iterable<string>,
  { length }: readonly Class[],
  file: string,
  findings?: Findings,
): void {
  const numbers = new Set([...new Set(labels)].map((label) => Number(foldLabel(label))).filter(Number.isInteger));
  const places = [...numbers].filter((number) => number >= 0 && number <= length);
  const refuse = (problem: string): never => {
    throw new AmbiguousDataError(
      `${file} has ${problem}`,
      'Give each class its number in the list, as in "1 = refund".',
      findings,
    );
  };
  if (numbers.has(-1) && numbers.size === length)
    refuse("a label whose meaning is open: -1 may be a class, or mean that a row has none.");
  if (places.length > 0 && !numbers.has(0) && !numbers.has(length))
    refuse(`neither the label 0 nor ${length}, so its labels may count the classes from 0 or from 1.`);
}
