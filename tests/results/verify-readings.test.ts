import { expect, test } from "vitest";
import { READING_NAMES } from "../../src/readings/registry.ts";
import { createReport } from "../../src/results/report/report.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { fakeModel, optionsIn, planOf, runOf } from "../support/runs.ts";

async function fileOf(methods, model = fakeModel()) {
  const run = await runOf(planOf({ methods, limit: 6 }), model, { withPrompts: true });
  return JSON.parse(JSON.stringify(run));
}

test.each(READING_NAMES)("a run with the %s reading passes verification", async (reading) => {
  const names = reading === "cloze" ? ["standard"] : ["standard", "sede", "debias"];
  const run = await fileOf(names.map((name) => ({ name, reading })));
  expect(run.arms.map(({ outcomes }) => outcomes)).toEqual(names.map(() => ({ answered: 6 })));
  expect((await verifyRun(run)).problems).toEqual([]);
});

test("a run in which only some contests of a round have an answer passes verification", async () => {
  const write = ({ prompt }) => (optionsIn(prompt)[0][1].startsWith("right") ? " Hm." : " B");
  const run = await fileOf([{ name: "sede", reading: "text" }], fakeModel({ write }));
  expect(run.arms[0].outcomes.unparsed).toBeGreaterThan(0);
  expect((await verifyRun(run)).problems).toEqual([]);
});

test("a run in which the labels after one chain did not fit passes verification", async () => {
  const model = fakeModel({ write: ({ seed }) => ` chain ${JSON.parse(seed).at(-1)}` });
  const cramped = {
    ...model,
    async *answer(requests) {
      for await (const [index, reply] of model.answer(requests)) {
        yield [index, requests[index].prompt.prefill.includes("chain 0") ? { kind: "too-long", message: "" } : reply];
      }
    },
  };
  const run = await fileOf([{ name: "standard", reading: "cot-sc", samples: 3 }], cramped);
  expect(run.arms[0].items[0]).toMatchObject({ outcome: "too-long", cost: { calls: 5 } });
  expect((await verifyRun(run)).problems).toEqual([]);
});

test("a reply that this release parses differently is listed, but not as a problem", async () => {
  const write = ({ prompt }) => (optionsIn(prompt)[0][1].startsWith("right") ? " Hm." : " B");
  const run = await fileOf([{ name: "standard", reading: "text" }], fakeModel({ write }));
  expect(await verifyRun(run)).toMatchObject({ problems: [], readOtherwise: [] });
  const withOutcome = (wanted) => run.arms[0].items.filter(({ outcome }) => outcome === wanted);
  const [[unread], [first, second]] = ["unparsed", "answered"].map(withOutcome);
  unread.steps[0].text = "The closest option is C.";
  first.steps[0].text = "(b) The heat lost is";
  second.steps[0].text = "The answer is A. Option **B** is a solid.";
  const { problems, readOtherwise } = await verifyRun(run);
  expect(problems).toEqual([]);
  expect(readOtherwise.map((line) => line.replace(/^.*question /, "")).sort()).toEqual(
    [
      `${unread.id}: step 0 was read as no answer, and today is C.`,
      `${first.id}: step 0 was read as B, and today is no answer.`,
      `${second.id}: step 0 was read as B, and today is A.`,
    ].sort(),
  );

  const [{ columns, lines }] = createReport(run);
  expect(lines[0].cells[columns.indexOf("Unreadable")]).toBe(
    `${((100 * withOutcome("unparsed").length) / 6).toFixed(1)}%`,
  );
});

test.each([
  ["text", "the outcome", (item) => Object.assign(item, { outcome: "unparsed", answer: null }), /should be "answered"/],
  ["text", "the probabilities", ({ steps }) => steps[1].probabilities.reverse(), /answer is \d, but should be/],
  [
    "cloze",
    "a log-probability",
    ({ steps }) => (steps[0].logProbabilities[0] -= 1),
    /steps\[0\].probabilities\[0\] is/,
  ],
  ["cloze", "the log-probabilities", ({ steps }) => delete steps[0].logProbabilities, /should have a log-probability/],
  ["cot-sc", "one chain's probabilities", ({ steps }) => steps[2].probabilities.reverse(), /steps\[5\].probabilities/],
  ["cot-sc", "the chains", ({ steps }) => steps.shift(), /step 4 should be of the kind "generate"/],
  ["cot", "a chain's length", ({ steps }) => steps[0].tokens++, /cost.generatedTokens is 9, but should be 10/],
  ["cot", "a chain's ending", ({ steps }) => (steps[0].ended = "max-tokens"), /cannot have ended by max-tokens/],
  ["cot", "the flags", ({ flags }) => flags.push("max-tokens"), /flags is \["max-tokens"\], but should be \[\]/],
  ["cot", "the calls", ({ cost }) => cost.calls--, /cost.calls is 1, but should be 2/],
])("with %s, an edit of %s is caught", async (reading, _, edit, message) => {
  const run = await fileOf([{ name: "standard", reading }]);
  edit(run.arms[0].items[0]);
  expect((await verifyRun(run)).problems.join("\n")).toMatch(message);
});
