// The one way to compare two sides' marks: by the fixed-size or the sequential statistics, as the run requires.
import { at } from "../core/lists.ts";
import type { BaselineRule } from "./baselines.ts";
import { compareFamily, evidenceOf, type Pair, type Paired } from "./paired-comparison.ts";
import { SequentialComparison } from "./sequential-comparison.ts";

/** How a run is judged. `judgingOf` makes it from an experiment. */
export interface Judging {
  seed: number;
  finished: boolean;
  baseline?: BaselineRule;
  /** Set if the run may stop early. Its figures are then valid at any time, finished or not. */
  sequential?: { margin: number };
}

export interface PairedSides {
  /** They must be sound. */
  pairs: readonly Pair[];
  /** The larger of the two sides' counts. */
  repeats: number;
}

/**
 * Judges comparisons that share the error rate, and returns those that have any pairs. List those with none too: a
 * sequential comparison's share must not change when another gets its first pair.
 */
export function comparePairs<Member extends PairedSides>(
  family: readonly Member[],
  { seed, finished, sequential }: Judging,
): (Member & { paired: Paired })[] {
  const members = family.filter(({ pairs }) => pairs.length > 0);
  if (sequential) {
    return members.map((member) => {
      const comparison = new SequentialComparison(sequential.margin, family.length);
      for (const pair of member.pairs) comparison.add(pair);
      return { ...member, paired: comparison.result() };
    });
  }
  const evidence = members.map(({ pairs, repeats }) => evidenceOf(pairs, repeats, seed));
  return compareFamily(evidence, finished).map((paired, index) => ({ ...at(members, index), paired }));
}
