// Encodes an arm's answers as text, one character per question.
import { isRight, isSound, type Item } from "../../core/item.ts";
import { at, times } from "../../core/lists.ts";
import { canonicalAnswer } from "../../core/open-answer.ts";
import { seededRandom } from "../../core/random.ts";
import { sha256 } from "../../io/hash.ts";
import { type RunFile, samplePositions } from "../../results/run-file/run-file.ts";

export interface PackedAnswer {
  /** 0 for no answer, else the option's number from 1. For written answers, see `choiceCode`. */
  choice: number;
  nearTie: boolean;
}

/** For a question that the arm did not ask. */
const BLANK = " ";
const FIRST_CODE = 36;
const RIGHT_TEXT = 1;
/** Wrong written answers are hashed to this many values, which keeps the codes within ASCII. */
const OTHER_TEXTS = 43;

export function choiceCode(item: Item): number {
  if (item.answerText === undefined) return item.answer === null ? 0 : item.answer + 1;
  return isRight(item)
    ? RIGHT_TEXT
    : RIGHT_TEXT + 1 + seededRandom(canonicalAnswer(item.answerText)).below(OTHER_TEXTS);
}

/** Whether this choice would be right for the item's question. Null if the dataset does not give the answer. */
export function isRightChoice(choice: number, { gold, goldText }: Item): boolean | null {
  if (goldText !== undefined) return choice === RIGHT_TEXT;
  return gold === null ? null : choice === gold + 1;
}

export function packAnswers(answers: readonly (PackedAnswer | undefined)[]): string {
  return answers
    .map((answer) => (answer ? String.fromCharCode(FIRST_CODE + 2 * answer.choice + Number(answer.nearTie)) : BLANK))
    .join("");
}

/** For each arm, "1" at the position of each answer that fails `isSound`. Undefined if there are none. */
export function packUnsound(byPosition: readonly (Item | undefined)[][]): string[] | undefined {
  const texts = byPosition.map((items) => items.map((item) => Number(item !== undefined && !isSound(item))).join(""));
  return texts.some((text) => text.includes("1")) ? texts : undefined;
}

export function countAnswers(text: string): number {
  return text.replaceAll(BLANK, "").length;
}

export function unpackAnswer(text: string, position: number): PackedAnswer | undefined {
  const code = text.charCodeAt(position) - FIRST_CODE;
  return code >= 0 ? { choice: code >> 1, nearTie: code % 2 === 1 } : undefined;
}

/** Each arm's items by their question's position in the sample. The order is random, so any prefix is a fair sample. */
export function itemsByPosition(run: RunFile): (Item | undefined)[][] {
  const positions = samplePositions(run);
  return run.arms.map(({ items }) => {
    const byIndex = new Map(items.map((item) => [at(positions, item.question), item]));
    const length = [...byIndex.keys()].reduce((most, position) => Math.max(most, position + 1), 0);
    return times(length, (position) => byIndex.get(position));
  });
}

/** Equal for two runs that ask the same questions, with the same options in the same order. */
export function hashQuestions({ questions }: RunFile): Promise<string> {
  const scored = questions.filter(({ spare }) => !spare);
  return shortHash(scored.map(({ id, stem, options }) => [id, stem, options]));
}

/** Hashes the answers that a link has no room for: those from position `from` on. */
export function hashAnswers(byPosition: readonly (Item | undefined)[][], from: number): Promise<string> {
  return shortHash(byPosition.map((items) => items.slice(from).map((item) => item && choiceCode(item))));
}

async function shortHash(value: unknown): Promise<string> {
  return (await sha256(JSON.stringify(value))).slice(0, 8);
}
