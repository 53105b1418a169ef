import { z } from "zod";
import { times } from "../core/lists.ts";
import type { Prompt } from "../core/model.ts";
import { maxTokens, SAMPLING_TEMPERATURE } from "../core/sampling-settings.ts";
import { direct } from "./direct.ts";
import { meanOfReads } from "./label-probabilities.ts";
import { type PromptParts, upToLabel } from "./prompts/build-prompt.ts";
import { afterChainPrompt, chainRequest } from "./prompts/reasoning.ts";
import { defineReading, type LabelProbabilities, type ReadingTools } from "./reading.ts";

export const cot = defineReading({
  name: "cot",
  title: "Chain of thought",
  summary: "Shows worked examples, lets the model reason, then reads the labels.",
  settings: z.strictObject({ maxTokens }),
  examples: "worked",
  listsOptions: true,
  givesProbabilities: true,
  labelsPrompt: (showing) => upToLabel(afterChainPrompt(showing, ""), showing),

  read: (showing, tools, { maxTokens }) =>
    showing.reasoning === undefined
      ? readAfterChain(showing, tools, { maxTokens, temperature: 0 })
      : direct.read(showing, tools, {}),
});

export const zeroShotCot = defineReading({
  ...cot,
  name: "zero-shot-cot",
  title: "Zero-shot chain of thought",
  summary: "Lets the model reason with no examples, then reads the labels.",
  examples: "none",
});

export const complexCot = defineReading({
  ...cot,
  name: "complex-cot",
  title: "Complex chain of thought",
  summary: "Shows the worked examples with the most steps, lets the model reason, then reads the labels.",
  examples: "complex",
});

export const cotSc = defineReading({
  ...cot,
  name: "cot-sc",
  title: "Self-consistency",
  summary: "Samples several chains of thought and averages their probabilities.",
  settings: z.strictObject({
    maxTokens,
    samples: z.int().min(1).max(1000).default(5).describe("Times to reason through each question"),
  }),

  async read(showing, tools, { maxTokens, samples }) {
    if (showing.reasoning !== undefined) return direct.read(showing, tools, {});
    const underWay = times(samples, (sample) =>
      readAfterChain(showing, tools, { maxTokens, temperature: SAMPLING_TEMPERATURE }, sample),
    );
    // If one chain fails, the others must still be recorded.
    await Promise.allSettled(underWay);
    return meanOfReads(await Promise.all(underWay));
  },
});

/** Writes one chain, and reads the labels after it. */
async function readAfterChain(
  showing: PromptParts,
  { generate, labels, flag }: ReadingTools,
  how: { maxTokens: number; temperature: number },
  sample?: number,
): Promise<LabelProbabilities & { prompt: Prompt }> {
  const chain = await generate({ ...chainRequest(showing), ...how }, sample);
  if (chain.ended === "max-tokens") flag("max-tokens");
  const prompt = upToLabel(afterChainPrompt(showing, chain.text), showing);
  return { ...(await labels(prompt, chain)), prompt };
}
