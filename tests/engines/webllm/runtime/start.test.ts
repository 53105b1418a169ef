import { expect, test } from "vitest";
import { startRuntime } from "../../../../src/engines/webllm/runtime/start.ts";
import { fakeBackend, fakeBatches } from "../../../support/fake-backend.ts";
import { encoderFor, RANDOM_FILES } from "../../../support/tokenizers.ts";

const { tokenizer } = await encoderFor(RANDOM_FILES);
// From the configs that WebLLM's libraries were compiled with.
const GEMMA_3 = { context_window_size: 8192, sliding_window_size: 512 };
const MISTRAL = { context_window_size: -1, sliding_window_size: 4096 };
const PHI_3_5 = { context_window_size: 131_072, sliding_window_size: -1 };

function startWith({ metadata = {}, confirmHealthy = async () => {}, ...options }) {
  async function load() {
    const batches = fakeBatches({ maxChunk: 1024 });
    const backend = Object.assign(batches.counting, {
      metadata,
      confirmHealthy,
      allowBatches: () => batches,
      unload() {},
    });
    return { backend, tokenizer };
  }
  return startRuntime(load, {
    mergeBarrier: "added",
    windows: {},
    context: 4096,
    reuse: true,
    batch: true,
    ...options,
  });
}

test.each([
  ["rewind", "the config has a layer window", { windows: GEMMA_3 }],
  ["rewind", "only the library tells of one", { metadata: GEMMA_3 }],
  ["batched", "the context lies within that window", { windows: GEMMA_3, context: 512 }],
  ["batched", "there is no window", { windows: PHI_3_5 }],
  ["batched", "the window is one that Winnow turns off", { windows: MISTRAL }],
  ["largest-chunks", "the merge kernel is unknown", { mergeBarrier: "no-match" }],
])("the strategy is %s if %s", async (strategy, _, options) => {
  expect(await startWith(options)).toMatchObject({ strategy, check: { passed: true } });
});

test("no pass is longer than a layer window, even where passes are as large as can be", async () => {
  const backend = Object.assign(fakeBackend({ maxChunk: 1024 }), { metadata: GEMMA_3, confirmHealthy() {} });
  const options = { mergeBarrier: "no-match", windows: {}, context: 4096 };
  const { scheduler } = await startRuntime(async () => ({ backend, tokenizer }), options);
  const ids = new Int32Array(1000);
  await scheduler.run([{ ids, sequences: [{ ids, readFrom: 1000 }], work: {} }]).next();
  expect(backend.passes.slice(-2)).toEqual([512, 488]);
});

test("a GPU error that shows only after the self-check's shared passes rules batches out", async () => {
  let checks = 0;
  const confirmHealthy = async () => {
    if (checks++ === 0) throw new Error("Invalid.");
  };
  expect(await startWith({ confirmHealthy })).toMatchObject({ strategy: "rewind", check: { batch: "failed" } });
});
