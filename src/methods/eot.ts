import { z } from "zod";
import type { Ask, Distribution } from "../core/ask.ts";
import { at, getOrMake, mean, times } from "../core/lists.ts";
import type { OptionId } from "../core/question.ts";
import { excludeUntilClear, exclusionSettings, survivorsOf } from "./eot-loop.ts";
import { defineMethod, type Fitting } from "./method.ts";

/** 0, 0.05 and so on to 0.85. */
const THRESHOLDS = times(18, (step) => step / 20);

const settings = exclusionSettings.extend({
  threshold: z
    .union([exclusionSettings.shape.threshold.unwrap(), z.literal("fit")])
    .default(0.3)
    .describe("Threshold: the lead in probability that is enough to answer at once"),
});

export interface FittedThreshold {
  threshold: number;
  curve: { threshold: number; accuracy: number }[];
}

const fitThreshold: Fitting<z.output<typeof settings>, { answers: OptionId[] }, FittedThreshold> = {
  on: ({ threshold }) => (threshold === "fit" ? "spare" : null),

  // The order of exclusions is the same at every threshold, so all thresholds share the same calls.
  async study({ optionIds }, fresh, given) {
    const asked = new Map<string, Promise<Distribution>>();
    const answers: OptionId[] = [];
    for (const threshold of THRESHOLDS) {
      const tools = fresh();
      const ask: Ask = (showing) => getOrMake(asked, showing.options.join(), () => tools.ask(showing));
      answers.push((await excludeUntilClear(optionIds, { ...tools, ask }, { ...given, threshold })).answer);
    }
    return { answer: at(answers, answers.length - 1), trace: { answers } };
  },

  conclude(studied) {
    const curve = THRESHOLDS.map((threshold, index) => ({
      threshold,
      accuracy: mean(studied.map(({ finding, gold }) => Number(finding?.answers[index] === gold))),
    }));
    const { threshold } = curve.reduce((best, point) => (point.accuracy > best.accuracy ? point : best));
    return { threshold, curve };
  },
};

/** Exclusion of Thought. */
export const eot = defineMethod({
  name: "eot",
  title: "EoT",
  summary: "Drops the least probable option and asks again, until one option leads clearly.",
  settings,
  needs: { probabilities: true },
  fitting: fitThreshold,
  survivors: survivorsOf,

  decide({ optionIds }, tools, given, fitted) {
    const threshold = given.threshold === "fit" ? fitted?.threshold : given.threshold;
    if (threshold === undefined) throw new Error("The threshold has not been fitted.");
    return excludeUntilClear(optionIds, tools, { ...given, threshold });
  },
});
