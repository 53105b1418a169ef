import { z } from "zod";
import type { Distribution } from "../core/ask.ts";
import { mean } from "../core/lists.ts";
import type { OptionId } from "../core/question.ts";
import { defineMethod, likeliest, type Scores, type Tools } from "./method.ts";

export const cyclic = defineMethod({
  name: "cyclic",
  title: "Cyclic",
  summary: "Shows every rotation of the options and averages their probabilities.",
  settings: z.strictObject({}),
  needs: { probabilities: true },

  async decide({ optionIds }, tools) {
    const rotations = await askRotations(optionIds, tools);
    return {
      ...likeliest(meanProbabilities(rotations, optionIds), tools),
      trace: { votes: rotations.map(tools.best) },
    };
  },

  secondMark: {
    title: "Right in every rotation (CircularEval)",
    holds: ({ votes }, { gold }) => votes.every((vote) => vote === gold),
  },
});

export function askRotations(optionIds: readonly OptionId[], { ask }: Tools): Promise<Distribution[]> {
  return Promise.all(
    optionIds.map((_, first) => ask({ options: [...optionIds.slice(first), ...optionIds.slice(0, first)] })),
  );
}

export function meanProbabilities(showings: readonly Distribution[], optionIds: readonly OptionId[]): Scores {
  // Summed in ascending order, so that rounding cannot separate options that received the same probabilities.
  const received = (option: OptionId): number[] =>
    showings.map((showing) => showing.get(option) ?? 0).sort((a, b) => a - b);
  return new Map(optionIds.map((option) => [option, mean(received(option))]));
}
