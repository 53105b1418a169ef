import { z } from "zod";
import { groupBy, times } from "../core/lists.ts";
import type { OptionId } from "../core/question.ts";
import { meanProbabilities } from "./cyclic.ts";
import { defineMethod } from "./method.ts";
import { contestSize, sede, tournamentCalls } from "./sede.ts";

export const debias = defineMethod({
  name: "debias",
  title: "DEBIAS",
  summary: "Shows all options in several random orders and takes the majority.",
  settings: z.strictObject({
    permutations: z
      .int()
      .min(1)
      .max(1000)
      .nullable()
      .default(null)
      .describe("Orders of the options to try (default: as many as SEDE makes calls)"),
    contestSize: contestSize
      .unwrap()
      .nullable()
      .default(null)
      .describe("SEDE's contest size, for that default (default: that of the run's SEDE, or 2)"),
  }),

  inherits: { contestSize: sede.name },

  async decide(question, { ask, random, sharedRandom, best, flag }, settings) {
    const size = contestSize.parse(settings.contestSize ?? undefined);
    const count = settings.permutations ?? tournamentCalls(question.optionIds.length, size);
    // Texts to classify all get the same orders, so that each list of classes is computed once for many rows.
    const orders = times(count, () => (sharedRandom ?? random).shuffle(question.optionIds));
    const results = await Promise.all(orders.map((options) => ask({ options })));
    const votes = results.map(best);

    const leaders = mostVoted(votes);
    if (leaders.length > 1) flag("tied-vote");
    return { answer: best(meanProbabilities(results, leaders)), trace: { votes } };
  },
});

function mostVoted(votes: readonly OptionId[]): OptionId[] {
  const tally = [...groupBy(votes, (option) => option)];
  const most = Math.max(...tally.map(([, cast]) => cast.length));
  return tally.filter(([, cast]) => cast.length === most).map(([option]) => option);
}
