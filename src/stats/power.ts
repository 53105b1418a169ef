// How many questions a paired comparison needs, at the 5% level and 80% power, by Connor's formula for McNemar's test.
import { mean } from "../core/lists.ts";
import { Z } from "./intervals.ts";
import { bisect } from "./normal-distribution.ts";

const Z_POWER = 0.8416212335729143;
/** Smaller differences are treated as two points. */
export const SMALLEST_DIFFERENCE = 0.02;
/** With fewer changed questions, the exact tests cannot reach 5% even if all change one way. */
const FEWEST_CHANGES = 6;
/** The share of questions on which two methods disagree: for similar methods, and for dissimilar ones. */
const DISAGREEMENT = [0.06, 0.35] as const;

/** The number of questions needed to detect the observed difference, given each question's difference. */
export function questionsToTell(differences: readonly number[], repeats: number): number {
  const difference = Math.max(Math.abs(mean(differences)), SMALLEST_DIFFERENCE);
  // Methods that differ by that much must disagree at least this often, even if only in one repeat of a question.
  const disagreement = Math.max(mean(differences.map((one) => one ** 2)), SMALLEST_DIFFERENCE / repeats);
  const changed = Math.max(mean(differences.map((one) => Number(one !== 0))), SMALLEST_DIFFERENCE);
  return Math.ceil(Math.max(questionsFor(difference, disagreement), FEWEST_CHANGES / changed));
}

/** The smallest difference that `questions` can detect, for similar and for dissimilar methods. Null if none. */
export function resolvable(questions: number): [alike: number, unlike: number] | null {
  const [alike = null, unlike = null] = DISAGREEMENT.map((disagreement) => {
    const needed = (difference: number): number => questionsFor(difference, Math.max(disagreement, difference));
    return needed(1) > questions ? null : bisect(1, 1e-9, (difference) => needed(difference) > questions);
  });
  return alike === null || unlike === null ? null : [alike, unlike];
}

function questionsFor(difference: number, disagreement: number): number {
  const spread = Math.sqrt(Math.max(0, disagreement - difference ** 2));
  return ((Z * Math.sqrt(disagreement) + Z_POWER * spread) / difference) ** 2;
}
