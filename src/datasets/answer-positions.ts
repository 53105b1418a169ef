import { at, sum, times } from "../core/lists.ts";
import { isLabelled, type Question } from "../core/question.ts";

const MIN_QUESTIONS = 10;
/** The share of right answers that would have to move for their positions to be even. */
const MIN_MISPLACED_SHARE = 0.15;
/** The normal quantile for one in 500. */
const Z_CRITICAL = 2.878;

/** Whether right answers favour some positions so much that a model's letter bias would look like knowledge. */
export function hasUnevenAnswers(questions: readonly Question[]): boolean {
  const labelled = questions.filter(isLabelled);
  // Classes are often uneven. They stay in one order, so that all rows share their list.
  if (labelled.length < MIN_QUESTIONS || at(labelled, 0).classes) return false;
  const width = labelled.reduce((most, { options }) => Math.max(most, options.length), 0);
  const positions = times(width, () => ({ seen: 0, expected: 0 }));
  for (const { gold, options } of labelled) {
    at(positions, gold).seen++;
    for (const position of options.keys()) at(positions, position).expected += 1 / options.length;
  }
  const misplaced = sum(positions.map(({ seen, expected }) => Math.max(0, seen - expected))) / labelled.length;

  // A G-test, against Wilson and Hilferty's chi-squared quantile: a small set can look uneven by chance.
  const g = 2 * sum(positions.map(({ seen, expected }) => (seen === 0 ? 0 : seen * Math.log(seen / expected))));
  const variance = 2 / (9 * (width - 1));
  return misplaced >= MIN_MISPLACED_SHARE && g > (width - 1) * (1 - variance + Z_CRITICAL * Math.sqrt(variance)) ** 3;
}
