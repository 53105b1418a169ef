import { sum } from "../../core/lists.ts";
import type { OptionId } from "../../core/question.ts";

/** Fits shares into `maxLines`: the `required` options and the largest, in their given order, then the rest's sum. */
export function topProbabilities(
  shares: ReadonlyMap<OptionId, number>,
  maxLines: number,
  required: readonly (OptionId | null | undefined)[],
): { kept: [OptionId, number][]; rest: { count: number; share: number } } {
  const rank = ([option, share]: [OptionId, number]): number => (required.includes(option) ? 2 : share);
  const ranked = [...shares].sort((a, b) => rank(b) - rank(a));
  const rest = new Map(shares.size > maxLines ? ranked.slice(maxLines - 1) : []);
  return {
    kept: [...shares].filter(([option]) => !rest.has(option)),
    rest: { count: rest.size, share: sum(rest.values()) },
  };
}
