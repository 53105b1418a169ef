import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { ALL } from "../support/all.ts";
import { sharedBrowser } from "../support/headless.ts";
import { randomModelFile } from "../support/random-model.ts";
import {
  distanceBetween,
  distanceFromTransformers,
  expectAtMost,
  experimentOf,
  stepsOf,
} from "../support/reference.ts";

// Official models' addresses are answered here, with the random model's weights. These two get a library with TVM's kernels.
const STOCK = "Llama-3.2-1B-Instruct-q4f32_1-MLC";
const UNMENDABLE = "Llama-3.2-3B-Instruct-q4f32_1-MLC";
// This one gets our own library, as does the name in the fixtures' experiments.
const FLAKY = "Qwen2.5-0.5B-Instruct-q4f32_1-MLC";
// So does this one, and its config says that some layers have a sliding window.
const WINDOWED = "Qwen3-0.6B-q4f32_1-MLC";

const requested = [];
let damagedWeights = 0;

function stockLibrary({ unmendable }) {
  const wasm = readFileSync("tests/fixtures/tiny-stock-kernels.wasm");
  if (unmendable) {
    // A return that depends on the thread is never taken, but makes any later barrier invalid WGSL.
    const guard = wasm.indexOf("if (blockIdx.z", wasm.indexOf("fn tir_attention_merge_state_kernel("));
    const length = wasm.indexOf("{ return; }", guard) - guard;
    wasm.write("if (threadIdx.x > 999u || blockIdx.x > podArgs.packGridDimX)".padEnd(length), guard);
  }
  return wasm;
}

/** Our own library, with a few of its bytes replaced. */
function alteredLibrary(text, replacement) {
  const wasm = randomModelFile("library.wasm");
  wasm.write(replacement.padEnd(text.length), wasm.indexOf(text));
  return wasm;
}

async function publishers(url) {
  requested.push(url);
  if (url.endsWith(".wasm")) {
    if (url.includes("gemma-2-2b")) return new Response(alteredLibrary("(podArgs.copy_length * 64i))", "0i)"));
    if (url.includes("gemma-2-9b")) return new Response(alteredLibrary("\0batch_decode\x0e", "\0batch_xxxxxx\x0e"));
    if (!/Qwen|SmolLM2/.test(url)) return new Response(stockLibrary({ unmendable: url.includes("3B") }));
    if (url.includes("Qwen") && !url.includes("/main/")) return new Response(null, { status: 404 });
  }
  if (url.endsWith("mlc-model-manifest.json")) return new Response('{"stand_in": true}');
  const file = randomModelFile(url);
  if (url.endsWith(`${WINDOWED}/resolve/main/mlc-chat-config.json`))
    return Response.json({ ...JSON.parse(file), sliding_window_size: 48 });
  if (url.endsWith(".safetensors") && damagedWeights-- > 0) file[5000] ^= 1;
  return new Response(file);
}

const browser = sharedBrowser({ fetch: publishers });
const run = (name, changes = {}, options = {}) =>
  browser.runFile({ ...experimentOf("random", name), ...changes }, options);

describe("the random model", () => {
  let reused;
  beforeAll(async () => {
    reused = await run("prefill");
  });

  test("agrees with transformers while it reuses prefixes", () => {
    expect(reused.environment.models).toMatchObject([
      { strategy: "batched", template: "chat_template", selfCheck: { passed: true } },
    ]);
    expect(reused.cost.computedTokens).toBeLessThan(reused.cost.promptTokens / 2);
    expect(reused.cost.passes).toBeLessThan(reused.cost.calls);
    expectAtMost("random, prefill, from transformers", distanceFromTransformers(reused, "random"), 0.005);
  });

  test.runIf(ALL)("agrees with transformers on 52 labels", async () => {
    expectAtMost("random, 52 labels", distanceFromTransformers(await run("52-options"), "random"), 0.005);
  });

  test.runIf(ALL)(
    "agrees with transformers in the chat layout, in a cache so small that pages are dropped all the time",
    async () => {
      // A cap on passes also keeps the cache to one context.
      const result = await run("chat", { context: 512 }, { largestChunk: 96 });
      expectAtMost("random, chat, from transformers", distanceFromTransformers(result, "random"), 0.005);
      expect(result.cost.computedTokens).toBeGreaterThan(1.5 * 512);
    },
  );

  test.runIf(ALL).each([
    ["forks lose their last page", "gemma-2-2b-it-q4f32_1-MLC", expect.any(Number)],
    ["a shared pass breaks the runtime", "gemma-2-9b-it-q4f32_1-MLC", "failed"],
  ])("steps down to one sequence, and agrees with transformers, if %s", async (_, model, batch) => {
    const result = await run("plain", { models: [model] });
    expect(result.environment.models).toMatchObject([{ strategy: "rewind", selfCheck: { passed: true, batch } }]);
    expect(result.warnings).toContainEqual(expect.stringMatching(/they go one at a time/));
    expectAtMost("random, plain, from transformers", distanceFromTransformers(result, "random"), 0.005);
  });

  test.runIf(ALL)("still runs batched at the smallest cap that a restart sets", async () => {
    const result = await run("one-pass", {}, { fresh: true, largestChunk: 16 });
    expect(result.environment.models).toMatchObject([{ strategy: "batched" }]);
    expect(result.cost.computedTokens / result.cost.passes).toBeLessThanOrEqual(16);
    expect(distanceFromTransformers(result, "random")).toBeLessThan(0.005);
  });

  test.runIf(ALL)("is not forked past a sliding window, and has no pass longer than the window", async () => {
    const result = await run("one-pass", { models: [WINDOWED] });
    expect(result.environment.models).toMatchObject([{ strategy: "rewind", slidingWindow: 48 }]);
    expect(result.cost.computedTokens / result.cost.passes).toBeLessThanOrEqual(48);
  });

  test.runIf(ALL)("gives the same probabilities when every prompt is computed whole", async () => {
    const whole = await run("prefill", {}, { reuse: false });
    expect(whole.cost.computedTokens).toBe(whole.cost.promptTokens);
    expectAtMost("random, with and without reuse", distanceBetween(reused, whole), 0.001);
  });

  test("computes nothing for a run that it has done before", async () => {
    const again = await run("prefill");
    expect(again.cost).toMatchObject({ calls: reused.cost.calls, computedTokens: 0, passes: 0 });
    expect(again.arms).toEqual(reused.arms);
  });

  test.runIf(ALL)("takes a prompt that fills the context to the last token, and refuses one token more", async () => {
    const one = { methods: ["standard"], limit: 1 };
    const tokens = reused.arms[0].items[0].cost.promptTokens;
    const full = await run("prefill", { ...one, context: tokens }, { fresh: true, largestChunk: 256 });
    expect(distanceFromTransformers(full, "random")).toBeLessThan(0.005);
    expect((await run("prefill", { ...one, context: tokens - 1 })).arms[0].outcomes).toEqual({ "too-long": 1 });
  });
});

describe("an official model's library, with TVM's own kernels", () => {
  const stock = { models: [STOCK], limit: 2 };

  test.runIf(ALL)("is right with reuse on, once it has the barrier", async () => {
    const result = await run("prefill", stock);
    expect(result.environment.models).toMatchObject([
      { mergeBarrier: "added", strategy: "batched", selfCheck: { passed: true } },
    ]);
    expect(result.cost.computedTokens).toBeLessThan(result.cost.promptTokens / 2);
    expectAtMost("stock kernels, from transformers", distanceFromTransformers(result, "random"), 0.005);
    expect(requested).toContain(`https://huggingface.co/mlc-ai/${STOCK}/resolve/main/model.safetensors`);
  });

  test("fails the self-check without it, and is then right on prompts that fit one pass", async () => {
    const result = await run("one-pass", stock, { mergeBarrier: false });
    const [{ selfCheck, ...model }] = result.environment.models;
    console.log(`stock kernels without the barrier, self-check: ${JSON.stringify(selfCheck)}`);

    expect(model).toMatchObject({ mergeBarrier: "withheld", strategy: "largest-chunks" });
    // So the fault would be caught in an f16 model too.
    expect(selfCheck.pieces).toBeGreaterThan(0.3);
    expect(result.cost).toMatchObject({ computedTokens: result.cost.promptTokens, passes: result.cost.calls });
    expect(result.arms[0].flags).toEqual({});
    expect(result.warnings).toContainEqual(expect.stringMatching(/computed in pieces differs/));
    expectAtMost("stock kernels, fallen back, from transformers", distanceFromTransformers(result, "random"), 0.005);
    expect(requested.filter((url) => url.endsWith(`${STOCK}/resolve/main/model.safetensors`))).toHaveLength(1);
  });

  test.runIf(ALL)(
    "keeps to the cap that follows a lost device even then, and flags the prompts that the cap splits",
    async () => {
      const result = await run("one-pass", { ...stock, limit: 1 }, { mergeBarrier: false, largestChunk: 32 });
      expect(result.cost.computedTokens / result.cost.passes).toBeLessThanOrEqual(32);
      expect(result.arms[0].items[0].flags).toContain("unreliable");
    },
  );

  test.runIf(ALL)(
    "is loaded unmended if the mended kernel does not compile, and prompts that need two passes are flagged",
    async () => {
      const result = await run("prefill", { models: [UNMENDABLE], methods: ["standard"], limit: 1 });
      expect(result.environment.models).toMatchObject([{ mergeBarrier: "rejected", strategy: "largest-chunks" }]);
      expect(result.arms[0].items[0].flags).toEqual(["unreliable"]);
      expect(distanceFromTransformers(result, "random")).toBeGreaterThan(0.005);
    },
  );
});

test.runIf(ALL)(
  "a damaged download is never kept, and a library missing from its pinned commit is taken from the branch",
  async () => {
    damagedWeights = 4;
    const failed = await run("one-pass", { models: [FLAKY] });
    expect(failed).toMatchObject({
      status: "failed",
      error: expect.stringMatching(/model.safetensors: its checksum is wrong/),
    });
    expect(stepsOf(failed)).toEqual([]);
    expect(distanceFromTransformers(await run("one-pass", { models: [FLAKY] }), "random")).toBeLessThan(0.005);
  },
);

test.runIf(ALL)("two models run one after the other, each against its own baseline", async () => {
  const result = await run("plain", { models: ["practice", FLAKY], methods: ["standard", "eot"] }, { reuse: false });
  expect(result.comparisons).toMatchObject([
    { baseline: 0, arm: 1 },
    { baseline: 2, arm: 3 },
  ]);
  expect(result.environment.models.map(({ name }) => name)).toEqual(["practice", FLAKY]);
  // Here that official name has our own library. The kernel decides, and not the name.
  expect(result.environment.models).toMatchObject([{ mergeBarrier: "not-needed" }, { mergeBarrier: "not-needed" }]);
  expect(result.warnings.filter((warning) => warning.includes("race"))).toEqual([]);
  for (const [model, arms] of Object.entries({ practice: result.arms.slice(0, 2), random: result.arms.slice(2) })) {
    const cost = { promptTokens: arms[0].cost.promptTokens + arms[1].cost.promptTokens };
    expect(distanceFromTransformers({ arms, cost }, model)).toBeLessThan(0.005);
  }
});

test("a model that needs 16-bit shaders is turned away before any download", async ({ skip }) => {
  const { gpu } = await browser.headless.probe();
  skip(gpu.f16, "this GPU has them");
  const before = requested.length;
  await expect(run("plain", { models: ["Phi-3.5-mini-instruct-q4f16_1-MLC"] })).rejects.toThrow(
    /Use Phi-3.5-mini-instruct-q4f32_1-MLC/,
  );
  expect(requested).toHaveLength(before);
});

test("a model's package manifest is downloaded for WebLLM too", async () => {
  const { error } = await run("plain", { models: ["gemma-4-E2B-it-q4f32_1-MLC"] });
  // The stand-in is no real manifest: WebLLM's complaint about it shows that it arrived.
  expect(error).toMatch(/WebLLM could not load.*stand_in/);
});

test("an experiment pinned to other weights is refused", async () => {
  await expect(run("plain", { models: [{ name: "practice", pin: "0000" }] })).rejects.toThrow(
    /practice has changed.*remove its "pin"/,
  );
});
