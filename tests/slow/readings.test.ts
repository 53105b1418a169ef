import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openHeadless } from "../../src/cli/browser/headless.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { RANDOM_MODEL, randomModelFile } from "../support/random-model.ts";
import { expectHarnessScores, expectTransformersGenerations, readingExperiment } from "../support/reading-reference.ts";
import { stepsOf } from "../support/reference.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
let headless;
beforeAll(async () => {
  const fetch = async (url) => new Response(randomModelFile(url));
  headless = await openHeadless({ page: "dist/page", profile: scratch("profile"), fetch, onProgress() {} });
});
afterAll(() => headless?.close());

const experimentOf = (name) => JSON.parse(readFileSync(readingExperiment("random", name), "utf8"));

async function run(experiment, options = {}) {
  const record = await headless.run(experiment, [], { withPrompts: true, ...options });
  await headless.save(record.id, scratch("run.json"));
  const file = JSON.parse(readFileSync(scratch("run.json"), "utf8"));
  expect(file.status, file.error).toBe("finished");
  expect((await verifyRun(file)).problems).toEqual([]);
  return file;
}

test.each(["prefill", "chat", "plain"])("greedy generation equals transformers' in the %s layout", async (layout) => {
  expectTransformersGenerations(await run(experimentOf(layout)), "random");
});

test("cloze scores agree with lm-evaluation-harness's", async () => {
  expectHarnessScores(await run(experimentOf("cloze")), "random");
});

test("both hold when every prompt is computed whole", async () => {
  expectTransformersGenerations(await run({ ...experimentOf("plain"), limit: 1 }, { reuse: false }), "random");
  expectHarnessScores(await run({ ...experimentOf("cloze"), limit: 1 }, { reuse: false }), "random");
});

test("sampled chains differ from each other, come out the same when computed again, and are cached", async () => {
  const methods = [{ name: "standard", reading: "cot-sc", samples: 3, maxTokens: 8 }];
  const experiment = { models: [RANDOM_MODEL], methods, shots: 0, limit: 1 };
  const chainsOf = (file) => stepsOf(file).flatMap(({ ids }) => ids?.join() ?? []);

  const first = await run(experiment);
  expect(new Set(chainsOf(first)).size).toBe(3);
  expect(chainsOf(await run(experiment, { reuse: false }))).toEqual(chainsOf(first));
  const again = await run(experiment);
  expect(again.cost.computedTokens).toBe(0);
  expect(again.arms).toEqual(first.arms);
});
