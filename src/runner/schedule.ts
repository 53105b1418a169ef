import { at, groupBy, range } from "../core/lists.ts";
import type { Question } from "../core/question.ts";

/** Small at first, so that results appear early. */
const FIRST_SIZE = 8;
/** Enough to fill the GPU's passes, and few enough that what one round computes is still cached in the next. */
const FULL_SIZE = 32;

/** Splits a sample into the groups that advance together, as positions in it. Each has one subject. */
export function cohortsOf(sample: readonly Question[]): number[][] {
  const cohorts: number[][] = [];
  for (const positions of groupBy(range(sample.length), (position) => at(sample, position).subject).values()) {
    while (positions.length > 0) {
      const size = cohorts.length === 0 ? FIRST_SIZE : FULL_SIZE;
      // A few stragglers join the cohort before them.
      cohorts.push(positions.splice(0, positions.length < 1.5 * size ? positions.length : size));
    }
  }
  return cohorts;
}
