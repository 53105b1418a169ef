import { z } from "zod";
import { at, groupBy, mean, times } from "../core/lists.ts";
import { finiteLog, softmax } from "../core/probability.ts";
import { upperBounds } from "../core/unlisted-labels.ts";
import { askRotations, meanProbabilities } from "./cyclic.ts";
import { defineMethod, type Fitting, likeliest } from "./method.ts";

const STUDIED_SHARE = 0.05;

export interface FittedPriors {
  /** By option count, the model's bias toward each position, regardless of content. */
  priors: Record<number, number[]>;
  /** The ids of the questions that the priors were estimated from. */
  studied: string[];
}

const fitPriors: Fitting<unknown, { prior: number[] }, FittedPriors> = {
  on: () => "scored",
  needsEveryLabel: true,

  choose(questions) {
    const byCount = groupBy(questions, ({ optionIds }) => optionIds.length);
    const firstOfEachCount = Array.from(byCount.values(), (same) => at(same, 0));
    return [...new Set([...questions.slice(0, Math.ceil(STUDIED_SHARE * questions.length)), ...firstOfEachCount])];
  },

  async study({ optionIds }, fresh) {
    const tools = fresh();
    const rotations = await askRotations(optionIds, tools);
    const logs = rotations.map((rotation) => upperBounds(rotation).map(finiteLog));
    const prior = softmax(meanByPosition(logs));
    return { answer: tools.best(meanProbabilities(rotations, optionIds)), trace: { prior } };
  },

  conclude(studied) {
    const own = studied.flatMap(({ finding }) => (finding ? [finding.prior] : []));
    const byCount = Array.from(
      groupBy(own, ({ length }) => length),
      ([count, priors]) => [count, meanByPosition(priors)] as const,
    );
    return { priors: Object.fromEntries(byCount), studied: studied.map(({ id }) => id) };
  },
};

/** Debiasing with prior estimation. */
export const pride = defineMethod({
  name: "pride",
  title: "PriDe",
  summary: "Learns the model's liking for each position from a few questions, and divides it out of the rest.",
  settings: z.strictObject({}),
  needs: { probabilities: true },
  fitting: fitPriors,

  async decide({ id, optionIds }, tools, _, fitted) {
    const prior = fitted?.priors[optionIds.length];
    if (!prior || fitted.studied.includes(id))
      return likeliest(meanProbabilities(await askRotations(optionIds, tools), optionIds), tools);

    const observed = [...(await tools.ask({ options: optionIds })).values()];
    const debiased = softmax(
      observed.map((probability, position) => finiteLog(probability) - finiteLog(at(prior, position))),
    );
    return { ...likeliest(new Map(debiased.entries()), tools), trace: { debiased } };
  },
});

function meanByPosition(lists: readonly number[][]): number[] {
  return times(at(lists, 0).length, (position) => mean(lists.map((list) => at(list, position))));
}
