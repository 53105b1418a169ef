// Finds series of lettered or numbered columns: "Option A" to "Option D", sol1 and sol2, opa to opd.
import { groupBy } from "../../../core/lists.ts";
import { hasWord } from "./known-names.ts";

/** What programs call the columns of a file with no header. */
const NAMELESS = /^(column|col|field|unnamed|v)$/;
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const CARDINALS = ["one", "two", "three", "four", "five"];

interface SeriesPosition {
  /** The words around the letter or number. */
  rest: string[];
  letter: string | null;
  /** A is 1. */
  number: number;
}

interface Series<T> {
  rest: string[];
  /** In the order of their letters or numbers. */
  members: T[];
}

export function positionInSeries(given: readonly string[]): SeriesPosition | null {
  const words = given.flatMap((word) => {
    const spelt = Math.max(ORDINALS.indexOf(word), CARDINALS.indexOf(word));
    if (spelt >= 0 && hasWord(given, "option", "wrong")) return [String(spelt + 1)];
    const joined = word.length > 2 && !hasWord([word], "option") && hasWord([word.slice(0, -1)], "option");
    return joined && /[a-j]$/.test(word) ? [word.slice(0, -1), word.slice(-1)] : [word];
  });
  const index = words.findLastIndex((word) => /^([a-z]|\d{1,3})$/.test(word));
  const mark = words[index];
  if (mark === undefined) return null;
  const letter = /\d/.test(mark) ? null : mark.toUpperCase();
  return { rest: words.toSpliced(index, 1), letter, number: letter ? letter.charCodeAt(0) - 64 : Number(mark) };
}

/** A series starts at A, 0 or 1, and has no gap of more than one. The longest series comes first. */
export function findSeries<T extends { words: readonly string[] }>(things: readonly T[]): Series<T>[] {
  const placed = things.flatMap((thing) => {
    const place = positionInSeries(thing.words);
    return place && !NAMELESS.test(place.rest.join("")) ? [{ thing, ...place }] : [];
  });
  const groups = groupBy(placed, ({ rest, letter }) => `${rest.join("")} ${String(letter === null)}`);
  return [...groups.values()]
    .map((group) => {
      const sorted = group.sort((a, b) => a.number - b.number);
      const end = sorted.findIndex(({ number }, index) => number > (sorted[index - 1]?.number ?? -1) + 2);
      const members = sorted.slice(0, end < 0 ? undefined : end).map(({ thing }) => thing);
      return { rest: group[0]?.rest ?? [], members };
    })
    .filter(({ members }) => members.length >= 2)
    .sort((a, b) => b.members.length - a.members.length);
}

/** Whether the series is bare letters or numbers, or has a word such as "option". */
export function isOptionSeries({ rest }: Series<unknown>): boolean {
  const other = rest.filter((word) => !hasWord([word], "option"));
  return (rest.length === 0 || other.length < rest.length) && !hasWord(other, "right", "wrong", "aside", "picture");
}
