import { z } from "zod";
import { mean, sum } from "../core/lists.ts";
import { finiteLog } from "../core/probability.ts";
import { checkSomeListed, upperBounds } from "../core/unlisted-labels.ts";
import { defineMethod, likeliest } from "./method.ts";

/** Rounding can put the mean of equal numbers just above them. */
const ROUNDING = 1e-12;
const IGNORE_MASKS = "{task} Options shown as [MASK] have been ruled out: ignore them. {format}";

/** Process of Elimination. */
export const poe = defineMethod({
  name: "poe",
  title: "PoE",
  summary: "Masks the options that score below average, and asks once more.",
  settings: z.strictObject({}),
  needs: { probabilities: true, listedOptions: false },

  async decide({ optionIds: options }, tools) {
    const first = await tools.ask({ options });
    const average = mean(upperBounds(first).map(finiteLog));
    const masked = options.filter((option) => finiteLog(first.get(option) ?? 0) < average - ROUNDING);

    const second = await tools.ask({ options, round: 1, masked, instruction: IGNORE_MASKS });
    const left = options.filter((option) => !masked.includes(option));
    checkSomeListed(left, second);
    const total = Math.max(sum(left.map((option) => second.get(option) ?? 0)), Number.MIN_VALUE);
    const probabilities = new Map(left.map((option) => [option, (second.get(option) ?? 0) / total]));
    return { ...likeliest(probabilities, tools), trace: { masked } };
  },

  survivors: ({ masked }, optionIds) => [optionIds.filter((option) => !masked.includes(option))],
});
