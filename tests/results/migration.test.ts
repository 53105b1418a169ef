// The fixtures were written by the first release. In the "unsound" run, Standard and PriDe fit only 6 of 14 questions,
// two of which are repeats. SEDE fits all, and was called better.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { makeLink } from "../../src/links/make-link.ts";
import { readLink } from "../../src/links/read-link.ts";
import { compareWithLink } from "../../src/links/reproduction/compare-with-link.ts";
import { compareRuns } from "../../src/results/compare/compare-runs.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { sharedRun } from "../support/links.ts";
import { fakeModel } from "../support/runs.ts";

const text = (name) => readFileSync(`tests/fixtures/${name}`, "utf8");
const json = (name) => JSON.parse(text(name));

test("a version 1 run opens, with the settings that it ran with", () => {
  const stored = json("run-file-v1.json");
  const { version, experiment, comparisons, ...unchanged } = stored;
  expect(parseRunFile(stored)).toMatchObject({
    ...unchanged,
    version: version + 1,
    experiment: { ...experiment, version: 2, questionsPerDraw: null },
    comparisons: comparisons.map(({ p, verdict, fixed, broken }) => ({ p, verdict, fixed, broken })),
  });
});

test("an experiment that was written by hand gets today's defaults", () => {
  expect(parseExperiment({ version: 1, datasets: ["quiz.csv"], limit: 5 })).toEqual(
    parseExperiment({ datasets: ["quiz.csv"], limit: 5 }),
  );
});

test("a run's figures are recomputed by today's rules, and a note names the verdict that changed", () => {
  const stored = json("unsound-run-v1.json");
  expect(stored.comparisons[0]).toMatchObject({ questions: 14, verdict: "better" });
  const run = parseRunFile(stored);
  expect(run.arms.map(({ items }) => items)).toEqual(stored.arms.map(({ items }) => items));
  expect(run.rows[0]).toMatchObject({ questions: 12, accuracy: 4 / 12 });
  expect(run.comparisons[0]).toMatchObject({ questions: 4, difference: 0, verdict: "too close to call" });
  expect(run.oneSided).toEqual([{ baseline: 0, arm: 1, onlyBaseline: 0, onlyArm: 8 }]);
  expect(run.warnings[0]).toMatch(/^SEDE .* was "better" .* it is "too close to call"/);
});

test.each(["run-file-v1.json", "unsound-run-v1.json"])(
  "%s passes verification, before and after it is migrated",
  async (name) => {
    expect((await verifyRun(json(name))).problems).toEqual([]);
    expect((await verifyRun(JSON.parse(JSON.stringify(parseRunFile(json(name)))))).problems).toEqual([]);
  },
);

test.each([
  [(run) => (run.comparisons[0].verdict = "better"), /verdict is "better"/],
  [(run) => (run.rows[0].accuracy = 0.123), /rows\[0\].accuracy is 0.123/],
  [(run) => (run.arms[0].items[0].answer = 9), /answer is 9/],
])("an edit of an old file is still caught (%#)", async (edit, message) => {
  const run = json("run-file-v1.json");
  edit(run);
  expect((await verifyRun(run)).problems.join()).toMatch(message);
});

test("a file cannot leave a question unscored by flagging it as a repeat", async () => {
  const run = parseRunFile(json("run-file-v1.json"));
  run.questions[0].repeated = true;
  expect((await verifyRun(run)).problems[0]).toBe("questions[0].repeated is true, but should be absent.");
});

test("a link loses a verdict that missing answers could account for, and reproducing it names the correction", async () => {
  const link = await readLink(text("unsound-link-v1.txt"));
  expect(link.comparisons[0]).toMatchObject({ fixed: 8, verdict: "too close to call" });
  expect(link.comparisons[0].interval[0]).toBeLessThan(0);

  const { methods, questionsPerDraw, datasets } = link.experiment;
  const [{ shuffle, skipReferring }] = datasets;
  const given = { methods, questionsPerDraw, shuffle, skipReferring, model: fakeModel({ context: 330 }) };
  const { run } = await sharedRun({ ...given, scored: link.sets[0].questions });
  const named = expect.stringMatching(/correction .* a repeated question is asked once/);
  expect((await compareWithLink(link, run)).findings).toContainEqual(named);
  const old = parseRunFile(json("unsound-run-v1.json"));
  expect(compareRuns(old, run).differences).toContainEqual(named);
  const { hash } = await makeLink(old, { questions: false, addresses: false }, { sets: new Map(), weights: new Map() });
  expect((await compareWithLink(await readLink(hash), run)).findings).toContainEqual(named);
});
