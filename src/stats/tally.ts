import { addCost, type Flag, type Item, noCost, type Outcome } from "../core/item.ts";
import type { OptionId, Question } from "../core/question.ts";
import { DetailTally } from "./accuracy-details.ts";
import { markOf, Marks } from "./marks.ts";

export const LOW_LABEL_MASS = 0.5;

export interface TallyEntry {
  item: Item;
  question: Question & { repeated?: boolean };
  /** The options remaining after each round of exclusion. */
  survivors: (readonly OptionId[])[];
  /** Undefined if the method has no `secondMark`. */
  secondMark: boolean | undefined;
}

/** Running totals of one arm's items, so that the items need not stay in memory. */
export class Tally {
  /** Excludes questions with no known right answer. */
  readonly marks: Marks;
  readonly outcomes: Partial<Record<Outcome, number>> = {};
  readonly flags: Partial<Record<Flag, number>> = {};
  /** The first error of each outcome. */
  readonly errors: Partial<Record<Outcome, string>> = {};
  readonly cost = noCost();
  readonly details = new DetailTally();
  items = 0;
  stepsWithLabelMass = 0;
  stepsWithLowLabelMass = 0;

  constructor(marks = new Marks()) {
    this.marks = marks;
  }

  add(marked: TallyEntry): void {
    const { id, outcome, error, flags, steps, cost } = marked.item;
    const mark = markOf(marked.item);
    if (mark && !marked.question.repeated) this.marks.set(id, mark);
    this.details.add(marked, mark && mark.right);
    this.outcomes[outcome] = (this.outcomes[outcome] ?? 0) + 1;
    for (const flag of flags) this.flags[flag] = (this.flags[flag] ?? 0) + 1;
    if (error !== undefined) this.errors[outcome] ??= error;
    addCost(this.cost, cost);
    this.items += 1;
    const masses = steps.flatMap((step) => (step.kind === "ask" ? (step.labelMass ?? []) : []));
    this.stepsWithLabelMass += masses.length;
    this.stepsWithLowLabelMass += masses.filter((mass) => mass < LOW_LABEL_MASS).length;
  }

  /** Unanswered items count as wrong. Null if nothing could be marked, or every prompt was too large. */
  get accuracy(): number | null {
    const unfit = (this.outcomes["too-long"] ?? 0) + (this.outcomes["too-many-options"] ?? 0);
    if (this.marks.size === 0 || unfit === this.items) return null;
    return this.marks.rights / this.marks.size;
  }
}
