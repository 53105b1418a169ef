import { expect, test } from "vitest";
import { confidenceOf } from "../../src/methods/confidence.ts";
import { confidenceTable } from "../../src/results/report/confidence-table.ts";
import { confidenceCurve } from "../../src/stats/confidence-curve.ts";
import { fakeModel, planOf, runOf } from "../support/runs.ts";

const ask = (round, shown, probabilities, more = {}) => ({
  kind: "ask",
  round,
  shown,
  probabilities,
  labelMass: 1,
  ...more,
});
const written = { labelMass: null };

test.each([
  { name: "standard" },
  { name: "sede" },
  { name: "sede", contestSize: 3 },
  { name: "debias" },
  { name: "cyclic" },
  { name: "pride" },
  { name: "eot-prompt" },
])("a model with fixed preferences gets their shares from %o", async (method) => {
  const weights = [2, 9, 1, 5, 3];
  const scored = ["a", "b", "c"].map((id) => ({ id, stem: id, options: weights.map(String), gold: 1, subject: null }));
  const run = await runOf(planOf({ methods: [method], shots: 0 }, { scored }), fakeModel({ weigh: Number }));
  expect(run.arms[0].items.map(confidenceOf)).toEqual(
    Array(3).fill({ runnerUp: 3, confidence: expect.closeTo(9 / 20, 9) }),
  );
});

test("SEDE's runner-up is the closest rival, though it fell before the final", () => {
  const steps = [ask(0, [0, 1], [0.6, 0.4]), ask(0, [2, 3], [0.2, 0.8]), ask(1, [3, 0], [0.1, 0.9])];
  // Odds against option 0: 2/3 for option 1, 1/9 for option 3, and a quarter of that for option 2.
  expect(confidenceOf({ answer: 0, steps })).toEqual({ runnerUp: 1, confidence: expect.closeTo(36 / 65, 9) });
});

test("a method's own confidence is kept, and PriDe's runner-up is debiased too", () => {
  const item = { answer: 1, confidence: 0.5, steps: [ask(0, [0, 1, 2], [0.6, 0.3, 0.1])] };
  expect(confidenceOf(item)).toEqual({ runnerUp: 0, confidence: 0.5 });
  expect(confidenceOf({ ...item, trace: { debiased: [0.2, 0.5, 0.3] } })).toEqual({ runnerUp: 2, confidence: 0.5 });
});

test("PoE is not certain just because it masked every other option", () => {
  const steps = [ask(0, [0, 1], [0.55, 0.45]), ask(1, [0, 1], [0.9, 0.1], { masked: [1] })];
  expect(confidenceOf({ answer: 0, confidence: 1, steps })).toEqual({
    runnerUp: 1,
    confidence: expect.closeTo(0.55, 9),
  });
});

test("written replies give a confidence only as votes", () => {
  const vote = (option) =>
    ask(
      0,
      [0, 1, 2],
      [0, 1, 2].map((one) => Number(one === option)),
      written,
    );
  expect(confidenceOf({ answer: 2, confidence: 1, steps: [vote(2)] })).toEqual({ runnerUp: null, confidence: null });
  expect(confidenceOf({ answer: 2, steps: [2, 0, 2, 2].map(vote) })).toEqual({
    runnerUp: 0,
    confidence: expect.closeTo(0.75, 9),
  });
});

test("an open-ended answer has its share of the samples, or its probability among them", () => {
  const item = { answer: null, answerText: "7", steps: [] };
  const candidates = [
    { answer: "5", votes: 2 },
    { answer: "7.0", votes: 6 },
  ];
  expect(confidenceOf({ ...item, trace: { candidates } }).confidence).toBe(0.75);
  const excluded = { ...item, steps: [ask(1, [0, 1], [0.3, 0.7])], trace: { candidates: ["5", "7"] } };
  expect(confidenceOf(excluded).confidence).toBeCloseTo(0.7, 9);
  expect(confidenceOf(item).confidence).toBeNull();
});

test("the curve keeps answers of equal confidence together, and its table says when that keeps more", () => {
  const answers = [
    [0.4, false],
    [0.9, true],
    [0.7, false],
    [0.7, true],
  ];
  const curve = confidenceCurve(answers.map(([confidence, isRight]) => ({ confidence, isRight })));
  expect(curve).toEqual([
    { confidence: 0.9, kept: 1, share: 0.25, accuracy: 1 },
    { confidence: 0.7, kept: 3, share: 0.75, accuracy: 2 / 3 },
    { confidence: 0.4, kept: 4, share: 1, accuracy: 0.5 },
  ]);
  expect(confidenceTable([{ label: "SEDE", row: { arm: 0 } }], { 0: curve }).rows).toEqual([
    ["SEDE", "50.0%", "66.7% (0.7000)", "66.7% (0.7000, keeps 75%)", "100.0% (0.9000)"],
  ]);
});
