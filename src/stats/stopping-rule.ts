// Says which arms need no more questions. It reaches the same verdicts as `summarise`, at a cost that does not grow.
import { acrossPrompts } from "../core/grid-axes.ts";
import { at, getOrMake, groupBy, range } from "../core/lists.ts";
import { type BaselineRule, comparedPlaces } from "./baselines.ts";
import { type Answers, joinPairs, soundPairs } from "./paired-comparison.ts";
import { SequentialComparison } from "./sequential-comparison.ts";
import { type DrawOf, drawShown, type TalliedArm } from "./summary.ts";

/** A method's repeats in one group, as indices of arms. */
type Side = number[];

interface Watched {
  /** One entry for each prompt that the comparison pools. */
  sides: [baseline: Side, other: Side][];
  comparison: SequentialComparison;
}

/**
 * An arm is needed while a comparison that it is in has no verdict: a method's with the baseline, pooled over the prompts,
 * or a later model's baseline's with the first model's. The first model runs first, so its baseline answers every question
 * that a later model might need.
 */
export class StoppingRule {
  readonly #arms: readonly TalliedArm[];
  readonly #drawOf: DrawOf;
  readonly #byArm = new Map<number, Watched[]>();
  readonly #alwaysNeeded = new Set<number>();

  /** `arms` are all of a run's, in its order. Their tallies are read as they grow. */
  constructor(arms: readonly TalliedArm[], drawOf: DrawOf, margin: number, baselineRule: BaselineRule) {
    this.#arms = arms;
    this.#drawOf = drawOf;
    const watch = (sides: Watched["sides"], familySize: number): void => {
      const watched = { sides, comparison: new SequentialComparison(margin, familySize) };
      for (const arm of sides.flat(2)) getOrMake(this.#byArm, arm, () => []).push(watched);
    };
    const split = (indices: readonly number[], key: "model" | "group" | "label"): number[][] => [
      ...groupBy(indices, (index) => at(arms, index)[key]).values(),
    ];
    const models = split(range(arms.length), "model").map((own) =>
      split(own, "group").map((group) => split(group, "label")),
    );
    for (const [model, groups] of models.entries()) {
      for (const byPrompt of acrossPrompts(groups, (side) => at(arms, at(side, 0)))) {
        const methods = at(byPrompt, 0).map((side) => at(arms, at(side, 0)));
        const family = comparedPlaces(methods, baselineRule);
        for (const [baseline, other] of family)
          watch(
            byPrompt.map((group) => [at(group, baseline), at(group, other)]),
            family.length,
          );
      }
      for (const [place, group] of model > 0 ? groups.entries() : []) {
        const first = at(at(at(models, 0), place), 0);
        // Every method is compared between the models, and those comparisons share the error rate.
        watch([[first, at(group, 0)]], (models.length - 1) * group.length);
        for (const arm of first) this.#alwaysNeeded.add(arm);
      }
    }
  }

  /** Counts questions that the `open` arms, all of one model and dataset, have just answered. Returns those now decided. */
  look(open: readonly number[], questionIds: readonly string[]): number[] {
    const own = new Set(open);
    const watched = new Set(open.flatMap((arm) => this.#byArm.get(arm) ?? []));
    for (const one of watched) {
      if (one.sides.some(([, other]) => own.has(at(other, 0)))) for (const id of questionIds) this.#count(one, id);
    }
    const decided = new Set([...watched].filter(({ comparison }) => comparison.isDecided));
    return open.filter((arm) => !this.#alwaysNeeded.has(arm) && this.#byArm.get(arm)?.every((one) => decided.has(one)));
  }

  #count({ sides, comparison }: Watched, id: string): void {
    const answersOf = (side: Side): Answers => {
      const first = at(this.#arms, at(side, 0));
      const marks = side.map((arm) => at(this.#arms, arm).tally.marks.get(id)).filter((mark) => mark !== undefined);
      return { marks, draw: drawShown(first, this.#drawOf(first.dataset, id)) };
    };
    const { pairs } = soundPairs(sides.map(([baseline, other]) => [answersOf(baseline), answersOf(other)]));
    if (pairs.length > 0) comparison.add(pairs.reduce(joinPairs));
  }
}
