// 4-bit libraries shaped like MLC's, whose merge kernel is in a second shader module that WebLLM compiles late.
import { expect, test } from "vitest";
import { ALL } from "../support/all.ts";
import { sharedBrowser } from "../support/headless.ts";
import { fetchMlcModel, officialName } from "../support/mlc-models.ts";
import { distanceFromTransformers, expectAtMost, experimentOf } from "../support/reference.ts";

const browser = sharedBrowser({ fetch: fetchMlcModel });
const run = (fixture) =>
  browser.runFile({ ...experimentOf("quantized", "experiment"), models: [officialName(fixture, "q4f32_1")] });

const FIXTURES = ALL ? ["llama3", "qwen2", "phi3"] : ["llama3"];

test.each(FIXTURES)("%s in q4f32_1 runs batched, and agrees with transformers", async (fixture) => {
  const result = await run(fixture);
  expect(result.environment.models, result.error).toMatchObject([{ mergeBarrier: "added", strategy: "batched" }]);
  expect(result.cost.computedTokens).toBeLessThan(result.cost.promptTokens / 2);
  expectAtMost(`${fixture}, q4f32_1, from transformers`, distanceFromTransformers(result, `${fixture}-q4f32_1`), 0.005);
});
