import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { ALL } from "../support/all.ts";
import { sharedBrowser } from "../support/headless.ts";
import { RANDOM_MODEL, randomModelFile } from "../support/random-model.ts";
import { expectHarnessScores, expectTransformersGenerations, readingExperiment } from "../support/reading-reference.ts";
import { stepsOf } from "../support/reference.ts";

const browser = sharedBrowser({ fetch: async (url) => new Response(randomModelFile(url)) });

const experimentOf = (name) => JSON.parse(readFileSync(readingExperiment("random", name), "utf8"));

async function run(experiment, options = {}) {
  const file = await browser.runFile(experiment, options);
  expect(file.status, file.error).toBe("finished");
  expect((await verifyRun(file)).problems).toEqual([]);
  return file;
}

test.each(ALL ? ["prefill", "chat", "plain"] : ["prefill"])(
  "greedy generation equals transformers' in the %s layout",
  async (layout) => {
    expectTransformersGenerations(await run(experimentOf(layout)), "random");
  },
);

test("cloze scores agree with lm-evaluation-harness's", async () => {
  expectHarnessScores(await run(experimentOf("cloze")), "random");
});

test.runIf(ALL)("both hold when every prompt is computed whole", async () => {
  expectTransformersGenerations(await run({ ...experimentOf("plain"), limit: 1 }, { reuse: false }), "random");
  expectHarnessScores(await run({ ...experimentOf("cloze"), limit: 1 }, { reuse: false }), "random");
});

test.runIf(ALL)(
  "sampled chains differ from each other, come out the same when computed again, and are cached",
  async () => {
    const methods = [{ name: "standard", reading: "cot-sc", samples: 3, maxTokens: 8 }];
    const experiment = { models: [RANDOM_MODEL], methods, shots: 0, limit: 1 };
    const chainsOf = (file) => stepsOf(file).flatMap(({ ids }) => ids?.join() ?? []);

    const first = await run(experiment);
    expect(new Set(chainsOf(first)).size).toBe(3);
    expect(chainsOf(await run(experiment, { reuse: false }))).toEqual(chainsOf(first));
    const again = await run(experiment);
    expect(again.cost.computedTokens).toBe(0);
    expect(again.arms).toEqual(first.arms);
  },
);
