// The labels that options have in a prompt.
import { at, times } from "../../core/lists.ts";

export const LETTERS: readonly string[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz".split("");

const ROMAN = LETTERS.map((_, index) => {
  const tens = at(",X,XX,XXX,XL,L".split(","), Math.floor((index + 1) / 10));
  return tens + at(",I,II,III,IV,V,VI,VII,VIII,IX".split(","), (index + 1) % 10);
});

/** By their first label. */
const SERIES: Record<string, readonly string[]> = {
  A: LETTERS,
  a: [...LETTERS.slice(26), ...LETTERS.slice(0, 26)],
  1: LETTERS.map((_, index) => String(index + 1)),
  I: ROMAN,
  i: ROMAN.map((numeral) => numeral.toLowerCase()),
};

/** A label style is written as its first label, such as `A`, `1)` or `(i)`. */
export const LABEL_STYLE = /^(?:[Aa1Ii][.):]?|\([Aa1Ii]\)|\[[Aa1Ii]\])$/;
export const DEFAULT_LABELS = "A";

export interface Labelling {
  /** By position, without punctuation. A prompt with more options than these has numbers in their place. */
  labels: readonly string[];
  /** What stands around a label, if anything does. */
  punctuation?: [before: string, after: string];
}

export function parseLabelStyle(style = DEFAULT_LABELS): Labelling {
  const [, before = "", first = "", after = ""] = /^(\W?)(\w)(\W?)$/.exec(style) ?? [];
  return { labels: SERIES[first] ?? LETTERS, ...(after !== "" && { punctuation: [before, after] }) };
}

/** The series that labels a prompt of `count` options: its style's, or numbers if that is too short. */
export function labelSeries(labels: readonly string[], count: number): readonly string[] {
  return count > labels.length ? times(count, (index) => String(index + 1)) : labels;
}

export function takeLabels(labels: readonly string[], count: number): string[] {
  return labelSeries(labels, count).slice(0, count);
}

/** How tables and figures name one of `count` options: by letter, or by number if there are too few letters. */
export function letterOf(index: number, count = 0): string {
  return labelAt({}, index, count);
}

/** How they name a position in an arm's prompts of `count` options. */
export function labelAt(arm: { labels?: string }, position: number, count = 0): string {
  return (count > LETTERS.length ? undefined : parseLabelStyle(arm.labels).labels[position]) ?? String(position + 1);
}
