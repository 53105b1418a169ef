// The tokens that Banking77 takes, with the engine's real scheduler over a counting backend.
import { expect, test } from "vitest";
import { countingModel } from "../../bench/counting/model.ts";
import { PAGE_SIZE } from "../../src/engines/webllm/inference/backend.ts";
import { estimateCost } from "../../src/estimate/dry-run.ts";
import { DATA, HAS_DATA, readPath } from "../support/datasets.ts";
import { planOf, runOf } from "../support/runs.ts";
import { TOKENIZER_FILES } from "../support/tokenizer-files.js";
import { encoderFor } from "../support/tokenizers.ts";

test.runIf(HAS_DATA)("Standard on 200 rows computes at most a twentieth of its prompts, as its plan says", async () => {
  const tools = await encoderFor(TOKENIZER_FILES["llama-2"]);
  const open = async (split) => (await readPath(`${DATA}/banking77/${split}.csv`)).questions;
  const [scored, training] = [await open("test"), await open("train")];
  const plan = planOf({ methods: ["standard"], limit: 200 }, { scored, training });
  const limits = { maxChunk: 1024, maxBatch: 32, pages: 12_288 / PAGE_SIZE, context: 4096, vocabularySize: 32_768 };
  const { cost } = await runOf(plan, countingModel(tools, tools.vocabulary, { ...limits, reuse: true }).model);
  expect(cost.computedTokens).toBeLessThan(cost.promptTokens / 20);

  const loaded = [{ name: "set", questions: scored, training, shuffle: null }];
  const { computedTokens } = await estimateCost(plan, loaded, "practice", { ...tools, context: 4096 }, true);
  expect(Math.abs(computedTokens[1] / cost.computedTokens - 1)).toBeLessThan(0.25);
});
