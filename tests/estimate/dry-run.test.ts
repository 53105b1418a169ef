import { expect, test } from "vitest";
import { estimateCost } from "../../src/estimate/dry-run.ts";
import { describeEstimate } from "../../src/estimate/estimate-text.ts";
import { makePlan } from "../../src/experiment/plan.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { resolveMethod } from "../../src/methods/registry.ts";
import { classQuestions, classRows } from "../support/classification.ts";
import { questions, textOf } from "../support/runs.ts";

/** A token is a character. */
const encoder = {
  render: textOf,
  encodePrompt: (prompt) => Int32Array.from(textOf(prompt), (character: string) => character.charCodeAt(0)),
};

test("the estimate counts the worked examples that the model has yet to write", async () => {
  const training = questions(40, { prefix: "t", options: 2 });
  const loaded = [{ name: "set", questions: questions(3), training, shuffle: false }];
  const methods = [{ name: "standard", reading: "cot" }];
  const plan = makePlan(parseExperiment({ datasets: ["set"], methods, shots: 2 }), loaded, resolveMethod);
  const { firstPrompts } = await estimateCost(plan, loaded, "practice", { encoder, context: 4096 }, true);
  expect(firstPrompts[0].text.match(/Stem of \w/g)).toEqual(["Stem of t", "Stem of t", "Stem of q"]);
});

async function estimateAmong60(methods, isServed = false) {
  const loaded = [{ name: "set", questions: await classQuestions(classRows(60, 2)), training: null, shuffle: false }];
  const plan = makePlan(parseExperiment({ datasets: ["set"], methods, shots: 0 }), loaded, resolveMethod);
  return estimateCost(plan, loaded, "practice", { encoder, context: 4096 }, true, isServed);
}

test("the list of classes counts once, but EoT's shorter lists count for each row", async () => {
  const [standard, eot] = [await estimateAmong60(["standard"]), await estimateAmong60(["eot"])];
  // The list has about 700 characters, and a text with its cue 35.
  expect(standard.computedTokens[1]).toBeLessThan(120 * 60);
  expect(eot.calls).toEqual([120, 120 * 59]);
  // A round computes the list from the excluded option on: about half of it, and it is half gone on average.
  expect(eot.computedTokens[1]).toBeGreaterThan(120 * 59 * 100);
});

test("the plan says why a server cannot run a method", async () => {
  const estimate = await estimateAmong60(["standard", "sede"], true);
  const models = [{ ...estimate, name: "big", toDownload: 0, tokensPerSecond: null }];
  expect(describeEstimate({ models, datasets: [], compares: true }).slice(1)).toEqual([
    expect.stringMatching(/^Cannot run: Standard on set\. Past 52 options the labels are numbers/),
  ]);
});
