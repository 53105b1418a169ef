import { describe, expect, test } from "vitest";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { cyclic } from "../../src/methods/cyclic.ts";
import { poe } from "../../src/methods/poe.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { decide } from "../support/methods.ts";
import { fakeModel, planOf, questions, runOf } from "../support/runs.ts";

async function runOne(method, model, experiment = {}) {
  const run = await runOf(planOf({ methods: [method], ...experiment }, { scored: questions(1) }), model, {
    withPrompts: true,
  });
  expect((await verifyRun(JSON.parse(JSON.stringify(run)))).problems).toEqual([]);
  return { ...run.arms[0], item: run.arms[0].items[0], row: run.rows[0] };
}

describe("cyclic", () => {
  test("takes the mean over the rotations, which is not their majority", async () => {
    const rows = [
      [0.4, 0.3, 0.3],
      [0.35, 0.25, 0.4],
      [0.05, 0.05, 0.9],
    ];
    const { answer, confidence, showings, trace } = await decide(cyclic, { count: 3, weigh: (_, call) => rows[call] });
    expect(showings.map(({ options }) => options.join(""))).toEqual(["012", "120", "201"]);
    expect([trace.votes, answer, confidence]).toEqual([[0, 0, 1], 1, expect.closeTo((0.3 + 0.35 + 0.9) / 3, 12)]);
  });

  test("counts a question for CircularEval only if it is right in every rotation", async () => {
    const blindToLast = fakeModel({
      weigh: (text, position) => (text.startsWith("right") && position < 3 ? 9 : 2 - position / 4),
    });
    expect((await runOne("cyclic", blindToLast)).row).toMatchObject({ accuracy: 1, details: { secondMark: 0 } });
    expect((await runOne("cyclic", fakeModel())).row).toMatchObject({ accuracy: 1, details: { secondMark: 1 } });
  });
});

describe("poe", () => {
  test("masks what is below the mean log-probability, and a masked option cannot win", async () => {
    // The geometric mean is 0.12, so 0.2 stays though it is under a quarter.
    const rows = [
      [0.7, 0.2, 0.08, 0.02],
      [0.1, 0.3, 0.5, 0.1],
    ];
    expect(await decide(poe, { count: 4, weigh: (_, call) => rows[call] })).toMatchObject({
      answer: 1,
      confidence: expect.closeTo(0.75, 12),
      trace: { masked: [2, 3] },
    });
  });

  test("asks again with labels and places unchanged, and says to ignore the masks", async () => {
    const { item } = await runOne("poe", fakeModel(), { shots: 0 });
    expect(item.steps[1].prompt).toBe(
      "The following are multiple choice questions. Options shown as [MASK] have been ruled out: ignore them. " +
        "Your output should only include options, and nothing else.\n" +
        "Question: Stem of q0?\nOptions:\nA. right q0-0\nB. [MASK]\nC. [MASK]\nD. [MASK]",
    );
  });

  test("takes cloze for its first pass only", async () => {
    const { item } = await runOne({ name: "poe", reading: "cloze" }, fakeModel());
    expect(item.steps).toMatchObject([
      { logProbabilities: { length: 4 } },
      { masked: [1, 2, 3], labelMass: expect.any(Number) },
    ]);
  });
});

describe("eot-prompt", () => {
  const write = ({ prompt }) => (prompt.prefill === "" ? "B goes, then C, then D." : " A");

  test.each(["direct", "text"])("has the model strike options out, then gives the cue, under %s", async (reading) => {
    const { item, shots } = await runOne({ name: "eot-prompt", reading }, fakeModel({ write }), { options: [6] });
    expect(shots).toBe(0);
    expect(item.steps[0]).toMatchObject({
      kind: "generate",
      prompt: expect.stringMatching(/There are 6 options. Strike out/),
    });
    expect(item).toMatchObject({ outcome: "answered", answer: reading === "text" ? 0 : item.gold, cost: { calls: 2 } });
  });
});

test.each([
  ["sede", "cloze", /sede cannot use the reading cloze: sede works by changing which options are shown/],
  ["eot", "cloze", /cloze shows none/],
  ["cyclic", "cloze", /cloze shows none/],
  ["eot", "text", /eot needs each option's probability/],
  ["pride", "text", /needs each option's probability/],
  ["poe", "text", /needs each option's probability/],
  ["eot-prompt", "cot", /reasoning of its own. Use direct or text/],
])("%s with %s is refused, with the reason", (name, reading, message) => {
  expect(() => parseExperiment({ methods: [{ name, reading }] })).toThrow(message);
});
