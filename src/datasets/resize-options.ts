// Changes how many options a question has, by dropping wrong options or borrowing them from other questions.
import { take } from "../core/lists.ts";
import type { OptionId, Question } from "../core/question.ts";
import type { Random, Seeds } from "../core/random.ts";
import { isReferringOption } from "./referring-options.ts";

/** Where an option was taken from. */
export interface Origin {
  file: "dataset" | "demos";
  id: string;
  option: OptionId;
}

export interface Option {
  text: string;
  origin: Origin;
}

export interface ResizedQuestion extends Question {
  /** One for each option. Absent if the options are the file's own, in the file's order. */
  origins?: Origin[];
}

/** Options to pad with. */
export interface OptionPool {
  /** Each list is exhausted before the next is used. Built on first use. */
  lists(): Option[][];
  /** Whether an option like "all of the above" was drawn and skipped. */
  passedOver: boolean;
}

export function createOptionPool(training: readonly Question[], scored: readonly Question[]): OptionPool {
  const distinct = (questions: readonly Question[], file: Origin["file"]): Option[] => {
    // Texts to classify all have the same options.
    const differing = questions[0]?.classes ? questions.slice(-1) : questions;
    const options = differing.flatMap((question) => optionsWithOrigins(question, file));
    return [...new Map(options.map((option) => [normalise(option.text), option])).values()];
  };
  let lists: Option[][] | undefined;
  return { lists: () => (lists ??= [distinct(training, "demos"), distinct(scored, "dataset")]), passedOver: false };
}

export function optionsWithOrigins({ id, options }: Question, file: Origin["file"]): Option[] {
  return options.map((text, option) => ({ text, origin: { file, id, option } }));
}

/**
 * Up to `count` wrong options: the question's own, in order, and then borrowed options. With the same seed, a smaller
 * count gives a subset of a larger count's options.
 */
export function pickDistractors(
  own: readonly Option[],
  gold: OptionId | null,
  count: number,
  pool: OptionPool,
  random: Random,
): Option[] {
  const wrong = own.filter((_, option) => option !== gold);
  const kept = new Set(random.shuffle(wrong).slice(0, count));
  return [...wrong.filter((option) => kept.has(option)), ...take(borrow(own, pool, random), count - kept.size)];
}

/** `wanted` is a number of options, or a change such as "+1" or "-2". Null if that number is impossible. */
export function resizeOptions(
  question: Question,
  wanted: number | string,
  shuffle: boolean,
  pool: OptionPool,
  seeds: Seeds,
): ResizedQuestion | null {
  const { id, gold } = question;
  const own = optionsWithOrigins(question, "dataset");
  if (own.length === 0) return Number(wanted) === 0 ? question : null;
  const count = typeof wanted === "number" ? wanted : own.length + Number(wanted);
  if (count === own.length && !shuffle) return question;
  // Without a known right answer, removing an option might remove it.
  if (count < 2 || (gold === null && count < own.length)) return null;

  const right = own.filter((_, option) => option === gold);
  const wrong = pickDistractors(own, gold, count - right.length, pool, seeds("resize", id));
  if (right.length + wrong.length < count) return null;

  const options = seeds(`order of ${count}`, id).shuffle([...right, ...wrong]);
  return {
    ...question,
    options: options.map(({ text }) => text),
    gold: gold === null ? null : options.findIndex((option) => right.includes(option)),
    origins: options.map(({ origin }) => origin),
  };
}

/** Removes case and spaces, for comparing. */
function normalise(text: string): string {
  return text.toLowerCase().replace(/\s+/g, "");
}

/** Equal for copies of a question, whatever their ids or the order of their options. */
export function contentKey({ stem, options, classes }: Question): string {
  return JSON.stringify([normalise(stem), classes ? [] : options.map(normalise).sort()]);
}

function* borrow(present: readonly Option[], pool: OptionPool, random: Random): Generator<Option> {
  const seen = new Set(["", ...present.map(({ text }) => normalise(text))]);
  for (const list of pool.lists()) {
    for (const option of random.draw(list)) {
      const key = normalise(option.text);
      if (seen.has(key)) continue;
      seen.add(key);
      if (isReferringOption(option.text)) pool.passedOver = true;
      else yield option;
    }
  }
}
