import { sum } from "../../core/lists.ts";
import type { OptionId } from "../../core/question.ts";

/** Fits shares into `most` lines: the `mustSee` options and the largest, in their given order, then the sum of the rest. */
export function standingOut(
  shares: ReadonlyMap<OptionId, number>,
  most: number,
  mustSee: readonly (OptionId | null | undefined)[],
): { kept: [OptionId, number][]; rest: { count: number; share: number } } {
  const rank = ([option, share]: [OptionId, number]): number => (mustSee.includes(option) ? 2 : share);
  const ranked = [...shares].sort((a, b) => rank(b) - rank(a));
  const rest = new Map(shares.size > most ? ranked.slice(most - 1) : []);
  return {
    kept: [...shares].filter(([option]) => !rest.has(option)),
    rest: { count: rest.size, share: sum(rest.values()) },
  };
}
