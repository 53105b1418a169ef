import { at, groupBy } from "../../../core/lists.ts";
import type { OptionId } from "../../../core/question.ts";
import { leaderOf, type StepGroup, type ShownItem, traceOf } from "../figure-data.ts";

export interface Contest {
  round: number;
  /** In the order shown. */
  options: OptionId[];
  /** Null for a bye, and for a contest that never took place. */
  showing: StepGroup | null;
  winner: OptionId | undefined;
  /** The contests that these options won, in the options' order so that no lines cross. */
  children: Contest[];
}

/** Returns SEDE's final, as the root of a tree of contests. An unfinished tournament has several roots. */
export function buildBracket(
  item: ShownItem,
  showings: readonly StepGroup[],
  optionIds: readonly OptionId[],
): Contest[] {
  const { rounds = [] } = traceOf(item);
  let survivors = optionIds;
  let roots: Contest[] = [];
  for (const [round, asked] of groupBy(showings, (showing) => showing.round)) {
    const traced = rounds[round];
    const winners = traced && "winners" in traced ? traced.winners : [];
    const later = new Set(showings.flatMap((showing) => (showing.round > round ? showing.shown : [])));
    const earlier = roots;
    const contest = (options: OptionId[], showing: StepGroup | null, winner: OptionId | undefined): Contest => {
      const children = options.flatMap((option) => earlier.filter((child) => child.winner === option));
      return { round, options, showing, winner, children };
    };

    roots = asked.map((showing, index) => {
      const winner = winners[index] ?? showing.shown.find((option) => later.has(option)) ?? leaderOf(showing);
      return contest(showing.shown, showing, winner);
    });
    const rest = survivors.filter((option) => !asked.some(({ shown }) => shown.includes(option)));
    if (rest.length > 0) roots.push(contest(rest, null, rest.length === 1 ? at(rest, 0) : undefined));
    survivors = roots.flatMap(({ winner }) => winner ?? []);
    roots.push(...earlier.filter(({ winner }) => winner === undefined));
  }
  return roots;
}
