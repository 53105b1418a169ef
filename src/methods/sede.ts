import { z } from "zod";
import { at, groupsOf } from "../core/lists.ts";
import type { OptionId } from "../core/question.ts";
import { defineMethod } from "./method.ts";

export const contestSize = z.int().min(2).default(2);

interface Round {
  /** A group of one is a bye. */
  groups: OptionId[][];
  winners: OptionId[];
}

/** Single-elimination decomposition. */
export const sede = defineMethod({
  name: "sede",
  title: "SEDE",
  summary: "Runs a knockout tournament between small groups of options.",
  settings: z.strictObject({ contestSize: contestSize.describe("Options in each contest") }),

  largestShowing: (optionCount, settings) => Math.min(optionCount, settings.contestSize),

  async decide(question, { ask, random, best }, settings) {
    const rounds: Round[] = [];
    let survivors = question.optionIds;

    while (survivors.length > 1) {
      const round = rounds.length;
      const groups = groupsOf(random.shuffle(survivors), settings.contestSize);
      const contests = groups.filter((group) => group.length > 1);
      const byes = groups.filter((group) => group.length === 1).flat();
      // Winners are picked after all replies arrive, so that tie-breaking draws do not depend on their order.
      const results = await Promise.all(contests.map((options) => ask({ options, round })));
      const winners = [...results.map(best), ...byes];
      rounds.push({ groups, winners });
      survivors = winners;
    }
    return { answer: at(survivors, 0), trace: { rounds } };
  },

  survivors: ({ rounds }) => rounds.map(({ winners }) => winners),
});

/** How many calls a tournament takes. */
export function tournamentCalls(optionCount: number, size: number): number {
  let calls = 0;
  for (let survivors = optionCount; survivors > 1; survivors = Math.ceil(survivors / size)) {
    calls += Math.floor(survivors / size) + (survivors % size > 1 ? 1 : 0);
  }
  return calls;
}
