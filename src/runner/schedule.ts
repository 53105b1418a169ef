// The order in which a model's questions are asked, and of which arms.
import { at, groupBy, range } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import type { PlannedArm } from "../experiment/plan.ts";

/** Small, so that the first results appear early. */
const FIRST_SIZE = 8;
/** Enough to fill the GPU's passes, and few enough that what one round computes is still cached in the next. */
const FULL_SIZE = 32;

/** Questions that advance together, round by round. */
export interface Cohort {
  /** The open arms of one dataset: at least one. Any other arm of that dataset is closed for good. */
  arms: readonly PlannedArm[];
  /** Positions in that dataset's sample. */
  positions: readonly number[];
}

export interface Schedule {
  /** Called only once the previous cohort has been counted, so it may depend on the results. Undefined ends the run. */
  next(): Cohort | undefined;
}

/** Asks every arm every question: dataset by dataset, and within a dataset subject by subject. */
export function fullSchedule(modelArms: readonly PlannedArm[]): Schedule {
  const cohorts = [...groupBy(modelArms, ({ dataset }) => dataset)]
    .flatMap(([{ sample }, arms]) => cohortsOf(sample).map((positions) => ({ arms, positions })))
    .values();
  return { next: () => cohorts.next().value };
}

/** Splits a sample into cohorts of one subject each, as positions in the sample. */
export function cohortsOf(sample: readonly Question[]): number[][] {
  const cohorts: number[][] = [];
  for (const positions of groupBy(range(sample.length), (position) => at(sample, position).subject).values()) {
    while (positions.length > 0) {
      const size = cohorts.length === 0 ? FIRST_SIZE : FULL_SIZE;
      // A small remainder joins the cohort before it.
      cohorts.push(positions.splice(0, positions.length < 1.5 * size ? positions.length : size));
    }
  }
  return cohorts;
}
