// 16-bit shaders, really run. The libraries are shaped like MLC's.
import { readFileSync } from "node:fs";
import { getFloat16, setFloat16 } from "@petamoriken/float16";
import { afterEach, describe, expect, test } from "vitest";
import { range } from "../../src/core/lists.ts";
import { seededRandom } from "../../src/core/random.ts";
import { inFirefox } from "../support/firefox.ts";
import { fetchMlcModel, officialName } from "../support/mlc-models.ts";
import { distanceFromTransformers, expectAtMost, experimentOf, referenceFor, stepsOf } from "../support/reference.ts";

const EXPERIMENT = experimentOf("quantized", "experiment");
const ON_THE_TUNED_PATH = [{ mergeBarrier: "added", strategy: "batched" }];

/** Served in place of the fixture's weights, while it is set. */
let weights = null;
const firefox = inFirefox(async (url) =>
  weights && url.endsWith(".bin") ? new Response(weights) : fetchMlcModel(url),
);

test.each(["llama3", "phi3"])("%s in q4f16_1 runs batched, and agrees with transformers", async (fixture) => {
  const run = await firefox.run({ ...EXPERIMENT, models: [officialName(fixture, "q4f16_1")] });
  expect(run.environment.models, run.error).toMatchObject(ON_THE_TUNED_PATH);
  expectAtMost(`${fixture}, q4f16_1, from transformers`, distanceFromTransformers(run, `${fixture}-q4f16_1`), 0.03);
});

test("the page quantises the practice model to q4f16_1, runs it batched, and agrees with transformers", async () => {
  await firefox.open("#/");
  await firefox.fill("Model", "practice:q4f16_1");
  await firefox.fill("Questions from", "sample");
  await firefox.fill("Questions to ask", EXPERIMENT.limit);
  await firefox.fill("Examples per prompt", EXPERIMENT.shots[0]);
  await firefox.press("Start");
  await firefox.waitForText("Run finished");
  await firefox.press("Export");
  await firefox.press("Run file");
  const inPage = await firefox.savedJson();
  expect(inPage.environment.models).toMatchObject(ON_THE_TUNED_PATH);

  // The page keeps no prompts, so the same run is made with them, from the answers that the page cached.
  const run = await firefox.run({ ...inPage.experiment, methods: EXPERIMENT.methods });
  expect(run.cost.computedTokens).toBe(0);
  expectAtMost("practice:q4f16_1, from transformers", distanceFromTransformers(run, "practice-q4f16_1"), 0.03);
});

describe("with logits of a real model's size, from an untied head", () => {
  const FOLDER = "tests/fixtures/quantized/llama3-large-logits/q4f16_1";
  /** The size of the fixture's label logits. */
  const SIZE = 32;
  const models = [officialName("llama3-large-logits", "q4f16_1")];
  afterEach(() => void (weights = null));

  test("every decision that the noise changes is flagged as a near-tie, and most answers are not flagged", async () => {
    const run = await firefox.run({ ...experimentOf("large-logits", "experiment"), models });
    expect(run.environment.models, run.error).toMatchObject(ON_THE_TUNED_PATH);
    const [{ items }] = run.arms;
    const steps = stepsOf(run);
    const expected = referenceFor(steps, "large-logits").map(({ probabilities }) => probabilities);
    const changed = items.filter(
      ({ answer }, index) => answer !== steps[index].shown[expected[index].indexOf(Math.max(...expected[index]))],
    );
    const isFlagged = ({ flags }) => flags.includes("near-tie") || flags.includes("tie");
    const flagged = items.filter(isFlagged);
    console.log(
      `large logits: probabilities within ${distanceFromTransformers(run, "large-logits").toPrecision(2)} of ` +
        `transformers; of ${items.length} decisions, ${changed.length} changed and ${flagged.length} are flagged ` +
        `(noise ${run.environment.models[0].selfCheck.noise.toPrecision(2)})`,
    );
    expect(changed.length).toBeGreaterThan(0);
    expect(changed.filter((item) => !isFlagged(item))).toEqual([]);
    expect(flagged.length).toBeLessThan(items.length / 2);
  });

  /** The fixture, with label logits of about `size`. Shuffled embeddings make the self-check's prompt another one. */
  function variedWeights(size, seed) {
    const file = readFileSync(`${FOLDER}/params_shard_0.bin`);
    const [{ records }] = JSON.parse(readFileSync(`${FOLDER}/tensor-cache.json`, "utf8")).records;
    function rowsOf(tensor) {
      const { shape, byteOffset, nbytes } = records.find(({ name }) => name === tensor);
      const width = nbytes / shape[0];
      return range(shape[0]).map((row) => file.subarray(byteOffset + row * width, byteOffset + (row + 1) * width));
    }
    // The first group of the head's weights gives the logits their size.
    for (const row of rowsOf("lm_head.q_scale")) {
      const scales = new DataView(row.buffer, row.byteOffset);
      setFloat16(scales, 0, (getFloat16(scales, 0, true) * size) / SIZE, true);
    }
    for (const rows of ["q_weight", "q_scale"].map((part) => rowsOf(`model.embed_tokens.${part}`))) {
      const shuffled = seededRandom(String(seed)).shuffle(rows.map((row) => Buffer.from(row)));
      rows.forEach((row, index) => row.set(shuffled[index]));
    }
    return file;
  }

  async function selfChecks(count, options) {
    const reports = [];
    for (const seed of range(count)) {
      const size = 20 + (20 * seed) / (count - 1);
      weights = variedWeights(size, seed);
      await firefox.open("driver.html");
      await firefox.evaluate(() => caches.delete("webllm/model"));
      const run = await firefox.run({ models, methods: ["standard"], shots: 0, limit: 1 }, { ...options, fresh: true });
      const [{ strategy, selfCheck }] = run.environment.models;
      reports.push({ size, strategy, ...selfCheck });
    }
    console.table(reports);
    return reports;
  }

  test("healthy noise never trips the self-check", async () => {
    const reports = await selfChecks(21);
    expect(reports.filter(({ strategy }) => strategy !== "batched")).toEqual([]);
  });

  test("the unmended race does", async () => {
    const reports = await selfChecks(11, { mergeBarrier: false });
    expect(reports.filter(({ passed }) => passed)).toEqual([]);
  });
});
