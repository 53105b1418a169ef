// The loop of Exclusion of Thought, shared by `eot` and `eot-open`.
import { z } from "zod";
import { at } from "../core/lists.ts";
import type { OptionId } from "../core/question.ts";
import { upperBounds } from "../core/unlisted-labels.ts";
import { likeliest, type Tools } from "./method.ts";

const share = z.number().min(0).max(1);

export const exclusionSettings = z.strictObject({
  threshold: share.default(0.3).describe("Threshold: the lead in probability that is enough to answer at once"),
  maxThreshold: share.default(0.85).describe("Highest threshold, approached as options are excluded"),
  power: z.number().positive().default(2).describe("Power: how late the threshold rises"),
  maxRounds: z.int().min(0).nullable().default(null).describe("Most options to exclude (default: no limit)"),
  corrector: z.boolean().default(true).describe("Corrector: discount the lead by what was excluded"),
  alwaysExcludeOnce: z.boolean().default(false).describe("Exclude once before checking the lead"),
  exclude: z
    .enum(["least", "random"])
    .default("least")
    .describe("Option to exclude: the least likely, or a random one for comparison"),
});

export interface Round {
  scale: number;
  gap: number;
  need: number;
  /** Null in the last round. */
  excluded: OptionId | null;
}

export async function excludeUntilClear(
  optionIds: readonly OptionId[],
  tools: Tools,
  settings: z.output<typeof exclusionSettings>,
): Promise<{ answer: OptionId; confidence: number; trace: { rounds: Round[] } }> {
  const { ask, random, best, worst } = tools;
  const { threshold, maxThreshold, power, maxRounds, corrector, alwaysExcludeOnce, exclude } = settings;
  const rounds: Round[] = [];
  let shown = optionIds;
  let scale = 1;

  for (let round = 0; ; round++) {
    const probabilities = await ask({ options: shown, round });
    // If a server lists only one label, the gap is measured from the missing labels' ceiling, not from 0.
    const ranked = upperBounds(probabilities).sort((a, b) => b - a);
    const gap = scale * (at(ranked, 0) - at(ranked, 1));
    const need = threshold + (maxThreshold - threshold) * (1 - shown.length / optionIds.length) ** power;

    const confident = gap >= need && !(alwaysExcludeOnce && round === 0);
    if (confident || shown.length === 2 || round === maxRounds) {
      rounds.push({ scale, gap, need, excluded: null });
      return { ...likeliest(probabilities, tools), trace: { rounds } };
    }

    const excluded = exclude === "least" ? worst(probabilities) : random.pick(without(shown, best(probabilities)));
    rounds.push({ scale, gap, need, excluded });
    shown = without(shown, excluded);
    if (corrector) scale *= 1 - (probabilities.get(excluded) ?? 0);
  }
}

/** The options that are left after each exclusion. */
export function survivorsOf({ rounds }: { rounds: readonly Round[] }, optionIds: readonly OptionId[]): OptionId[][] {
  let left = [...optionIds];
  return rounds.flatMap(({ excluded }) => (excluded === null ? [] : [(left = without(left, excluded))]));
}

function without(options: readonly OptionId[], unwanted: OptionId): OptionId[] {
  return options.filter((option) => option !== unwanted);
}
