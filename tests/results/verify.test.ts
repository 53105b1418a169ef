import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { range } from "../../src/core/lists.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { fakeModel, planOf, questions, runOf } from "../support/runs.ts";

const honest = JSON.stringify(await runOf(planOf({ limit: 6 })));

async function problemsAfter(edit) {
  const run = JSON.parse(honest);
  edit(run);
  return (await verifyRun(run)).problems.join("\n");
}

test("a run with ties, repeats, resizing and unanswered items passes verification", async () => {
  const scored = [...questions(4), ...questions(1, { prefix: "wide", options: 53 })];
  const run = await runOf(planOf({ repeats: 2, options: ["+0", "+1"] }, { scored }), fakeModel({ weigh: () => 1 }));
  expect(await verifyRun(JSON.parse(JSON.stringify(run)))).toMatchObject({ items: 80, problems: [] });
});

// It replays only while the seeded draws, the methods and the statistics are what they were.
test("a version 1 run file still opens, and passes verification", async () => {
  const run = JSON.parse(readFileSync("tests/fixtures/run-file-v1.json", "utf8"));
  expect(await verifyRun(run)).toMatchObject({ items: 16, problems: [] });
});

test.each([
  [
    "an answer",
    (run) => (run.arms[2].items[0].answer = 9),
    /arms\[2\] \(SEDE\), question q\d+: answer is 9, but should be \d/,
  ],
  ["a right answer", (run) => (run.arms[0].items[0].gold = 9), /gold is 9/],
  ["an accuracy", (run) => (run.arms[1].accuracy = 0.5), /^arms\[1\].accuracy is 0.5, but should be 1.$/],
  ["a verdict", (run) => (run.comparisons[0].verdict = "better"), /comparisons\[0\].verdict is "better"/],
  ["a row's interval", (run) => (run.rows[0].interval[0] = 0.9), /^rows\[0\].interval\[0\] is 0.9/],
  ["a detail", (run) => (run.rows[1].details.rstd = 0.2), /^rows\[1\].details.rstd is 0.2, but should be 0.$/],
  ["a table of details", (run) => run.rows[2].details.survival.pop(), /survival has a length of 1, but should have 2/],
  ["an estimate", (run) => (run.comparisons[0].questionsToTell = 7), /questionsToTell is 7/],
  ["a flag count, by adding it", (run) => (run.arms[0].flags.tie = 2), /flags.tie is 2, but should be absent/],
  ["a fit, by adding it", (run) => (run.arms[0].fitted = { questions: 3 }), /arms\[0\].fitted.questions is 3/],
  ["a trace, by adding it", (run) => (run.arms[0].items[0].trace = {}), /trace is {}, but should be absent/],
  ["an arm's size", (run) => (run.arms[0].size = 600), /arms\[0\].size is 600, but should be 6/],
  ["the run's tokens", (run) => (run.cost.promptTokens = 1), /^cost.promptTokens is 1,/],
  [
    "the grid, to billions of arms",
    (run) => Object.assign(run.experiment, { repeats: 1000, shots: range(500), options: range(502).slice(2) }),
    /the experiment has 1000000000/,
  ],
  [
    "a setting",
    (run) => (run.arms[1].settings.threshold = 0.1),
    /arms\[1\].settings.threshold is 0.1, but should be 0.3/,
  ],
  ["the seed", (run) => (run.experiment.seed = 2), /\(DEBIAS\).*step 0 should show options/],
  ["a probability", (run) => (run.arms[0].items[0].steps[0].probabilities[0] = 1), /with a sum of 1/],
  [
    "a step, by adding it",
    (run) => run.arms[0].items[0].steps.push(run.arms[0].items[0].steps[0]),
    /ends after 1 of its 2 steps/,
  ],
  ["an item, by removing it", (run) => run.arms[0].items.pop(), /progress.total is 24, but should be 23/],
  ["an item, by copying it", (run) => (run.arms[0].items[1] = run.arms[0].items[0]), /there twice/],
  ["an arm, by removing it", (run) => run.arms.pop(), /There are 3 arms, but the experiment has 4/],
])("an edit of %s is caught and named", async (_, edit, message) => {
  expect(await problemsAfter(edit)).toMatch(message);
});

test.each([
  [(run) => (run.version = 3), /version 3, from a newer Winnow/],
  [(run) => delete run.arms[0].items[1].steps, "run.arms[0].items[1].steps is missing. It must be a list."],
  [(run) => delete run.writtenExamples, "run.writtenExamples is missing."],
  [(run) => delete run.rows[0].details.rstd, "run.rows[0].details.rstd is missing."],
  [(run) => (run.comparisons[0].verdict = "best"), 'run.comparisons[0].verdict cannot be "best"'],
  [(run) => (run.cost = JSON.parse("[".repeat(50_000) + "]".repeat(50_000))), "nests more than 64 deep"],
  [(run) => delete run.version, "run.version is missing."],
])("a file that cannot be checked is refused with the cause (%#)", async (edit, message) => {
  await expect(problemsAfter(edit)).rejects.toThrow(message);
});

test("fields from a later release are ignored", async () => {
  expect(await problemsAfter((run) => (run.later = run.rows[0].details.later = run.arms[0].later = 1))).toBe("");
});
