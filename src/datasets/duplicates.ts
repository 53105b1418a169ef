// Finds questions that repeat each other, and examples that would give a question's answer away.
import { getOrMake, groupBy, sum } from "../core/lists.ts";
import { hasAnswer, type Question } from "../core/question.ts";
import { textHash } from "./normalised-text-hash.ts";

/** "12. ", "(3) ", "1.2. ", "12 - What", "Q7:", "Problem 4 - ", "#5 ". A bare number may be part of the question. */
const LEADING_NUMBER =
  /^\s*(?:(?:q|question|problem|exercise|no|#)\.?\s*\d+(?:\.\d+)*(?:\s*[.):–-](?!\d)|\s)|[([]?\d+(?:\.\d+)*\s*(?:[.:．、](?!\d)|[)\]]|[–-]\s(?=\p{L}{2})))/iu;
const stemHashes = new WeakMap<Question, number>();

function stemHash(question: Question): number {
  const hash = stemHashes.get(question) ?? textHash(question.stem.replace(LEADING_NUMBER, ""));
  stemHashes.set(question, hash);
  return hash;
}

function answerText({ options, gold, goldText }: Question): string | undefined {
  return gold === null ? goldText : options[gold];
}

/** Equal for questions that differ only in id, case, spaces, punctuation, a leading number or option order. */
export function duplicateKey(question: Question): string {
  if (question.classes) return `${stemHash(question)} ${question.gold}`;
  const hashes = question.options.map(textHash);
  const answer = answerText(question) ?? "";
  // A question about spelling or punctuation has options that differ in nothing else.
  const isExact = new Set(hashes).size < new Set(question.options).size;
  return `${stemHash(question)} ${isExact ? answer : textHash(answer)} ${sum(hashes)}`;
}

/**
 * Keeps the first of each group of duplicates. If a stem always has the same right answer, duplicates may also differ
 * in one wrong option. Unlabelled questions are all kept, since the user wants their predictions. So are texts to
 * classify: how often one comes is part of the task.
 */
export function withoutRepeats(questions: readonly Question[]): Question[] {
  const repeats = new Set<Question>();
  for (const alike of groupBy(
    questions.filter((one) => hasAnswer(one) && !one.classes),
    stemHash,
  ).values()) {
    if (alike.length === 1) continue;
    const hasOneAnswer = new Set(alike.map(answerText)).size === 1;
    const seen = new Set<string | number>();
    for (const question of alike) {
      const keys = hasOneAnswer ? nearCopyKeys(question, true) : [duplicateKey(question)];
      if (keys.some((key) => seen.has(key))) repeats.add(question);
      for (const key of keys) seen.add(key);
    }
  }
  return questions.filter((question) => !repeats.has(question));
}

/** Returns a predicate that says whether another question is a near copy of any of `questions`. */
export type NearCopyFinder = (questions: readonly Question[]) => (other: Question) => boolean;

/**
 * A near copy has the same stem and right answer. A generic stem, such as "Which is true?", appears in `all` with
 * several right answers. For such a stem, the wrong options must also match, except for one.
 */
export function nearCopyFinder(all: readonly Question[]): NearCopyFinder {
  const genericStems = new Set<number>();
  for (const [stem, alike] of groupBy(all, stemHash)) {
    if (alike.length > 1 && new Set(alike.flatMap((one) => answerText(one) ?? []).map(textHash)).size > 1)
      genericStems.add(stem);
  }
  return (questions) => {
    const byStem = groupBy(questions, stemHash);
    const known = new Map<number, Set<number>>();
    return (other) => {
      const stem = stemHash(other);
      const alike = byStem.get(stem);
      if (!alike) return false;
      const keysOf = (question: Question): number[] => nearCopyKeys(question, genericStems.has(stem));
      const keys = getOrMake(known, stem, () => new Set(alike.flatMap(keysOf)));
      return keysOf(other).some((key) => keys.has(key));
    };
  };
}

/** Questions with the same stem are near copies if they share a key. If unlabelled, any option may be right. */
function nearCopyKeys({ options, gold, classes }: Question, withWrongOptions: boolean): number[] {
  if (options.length === 0 || classes) return [0];
  const hashes = options.map(textHash);
  const total = sum(hashes);
  const keys = [];
  for (const [index, answer] of hashes.entries()) {
    if (gold !== null && gold !== index) continue;
    if (!withWrongOptions) keys.push(answer);
    // A sum ignores option order. The right answer is added twice, to distinguish it from the wrong options.
    else for (const [left, hash] of hashes.entries()) keys.push(total + answer - (left === index ? 0 : hash));
  }
  return keys;
}
