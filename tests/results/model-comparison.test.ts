import { expect, test } from "vitest";
import { applyFlags } from "../../src/cli/flags/experiment-flags.ts";
import { tellPathsApart } from "../../src/cli/inputs/typed-model-names.ts";
import { formatResults } from "../../src/cli/output/format-results.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { exportRun } from "../../src/exports/export-run.ts";
import { modelSections } from "../../src/results/report/model-comparison.ts";
import { createReport } from "../../src/results/report/report.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { selectChart } from "../../src/ui/charts/select-chart.ts";
import { modelThatKnows, runOfModels } from "../support/model-runs.ts";
import { fakeModel, planOf, questions, runOf } from "../support/runs.ts";

const below = (count) => modelThatKnows((number) => number < count);
const textOf = async (run, format) => (await exportRun(run, format))[0].content.text();
const LABELLED = [{ name: "old", label: "Step_100" }, { name: "new", label: "Step 500" }, "twin"];
const run = await runOfModels(planOf({ models: LABELLED, methods: ["standard", "sede"], shots: [0] }), {
  old: below(10),
  new: below(20),
  twin: below(10),
});

test("each model is compared with the first, method by method, and the table shares the 5%", () => {
  // Ten questions are fixed and none broken: p is 2 / 2^10, and Holm multiplies it by the table's four comparisons.
  const better = { questions: 20, fixed: 10, broken: 0, difference: 0.5, verdict: "better" };
  const level = { fixed: 0, broken: 0, identical: true, verdict: "too close to call" };
  expect(run.modelComparisons).toMatchObject([
    { baseline: 0, arm: 2, ...better, p: expect.closeTo(2 / 1024, 9), holmP: expect.closeTo(8 / 1024, 9) },
    { baseline: 1, arm: 3, ...better },
    { baseline: 0, arm: 4, ...level },
    { baseline: 1, arm: 5, ...level },
  ]);
  const [{ findings, table }, ...others] = modelSections(run);
  expect(others).toEqual([]);
  expect(findings[0]).toMatch(/^Step 500 with Standard is better than Step_100 by 50.0 points/);
  expect(findings).toContain("twin with SEDE against Step_100: the answers are identical, on all 20 questions.");
  expect(table.rows[2].slice(0, 3)).toEqual(["Step 500", "Standard", "100.0%"]);
  expect(formatResults(run)).toMatch(/^3 models · set · 20 questions[^]*\nStep_100 · set · 20 questions/);
});

test("the exports and the chart have the comparison", async () => {
  const latex = (await textOf(run, "latex")).replaceAll(/ +/g, " ");
  expect(latex).toContain(String.raw`\label{tab:winnow-models}`);
  expect(latex).toContain(String.raw`Step\_100 & 50.0 & 50.0 \\`);
  expect(latex).toContain(String.raw`Step 500 & 100.0{*} & 100.0{*} \\`);
  expect(await textOf(run, "markdown")).toMatch(/\| Step 500 +\| +100.0\\\* \|/);
  const [head, , , third] = (await textOf(run, "arms-csv")).split("\r\n");
  expect(head).toMatch(/,prompt,model_label,baseline_model,model_difference,.*,model_verdict$/);
  expect(third).toMatch(/^2,new,.*,Step 500,old,0.5,.*,better$/);
  const { chosen, figure } = selectChart(run, {});
  expect(chosen).toBe("models");
  expect(figure.panels[0].rows.map(({ marks }) => marks.map(({ value }) => value))).toEqual([[], [0.5, 0.5], [0, 0]]);
});

test("verify checks the comparison, and accepts a file from before there was one", async () => {
  const copy = () => JSON.parse(JSON.stringify(run));
  expect((await verifyRun(copy())).problems).toEqual([]);
  const forged = copy();
  forged.modelComparisons[2].verdict = "better";
  forged.modelComparisons[0].identical = true;
  expect((await verifyRun(forged)).problems).toEqual([
    expect.stringContaining("modelComparisons[0].identical"),
    expect.stringContaining("modelComparisons[2].verdict"),
  ]);
  const old = { ...copy(), modelComparisons: undefined, modelOneSided: undefined, setSizes: undefined };
  for (const comparison of old.comparisons) delete comparison.identical;
  expect((await verifyRun(old)).problems).toEqual([]);
  expect(modelSections(old)).toEqual([]);
});

test("answers that are wrong in different ways are not identical", async () => {
  const prefers = (sign) => fakeModel({ weigh: (text, place) => (text.startsWith("right") ? 0.01 : 5 + sign * place) });
  const plan = planOf({ models: ["a", "b"], methods: ["standard"], shots: [0] });
  const both = await runOfModels(plan, { a: prefers(1), b: prefers(-1) });
  expect(both.modelComparisons).toMatchObject([{ fixed: 0, broken: 0 }]);
  expect(modelSections(both)[0].findings.join()).not.toContain("identical");
});

test("a set that is too small to tell says so, whatever the limit, and a large one asks for more", async () => {
  // SEDE fixes every tenth question, and breaks as many.
  const weigh = (text, _, prompt) => {
    const isContest = !JSON.stringify(prompt).includes("C. ");
    return text.startsWith("right") ? (/q\d*([01])-/.exec(text)?.[1] === String(+isContest) ? 0.01 : 50) : 1;
  };
  const findings = async (size, limit) => {
    const plan = planOf({ methods: ["standard", "sede"], shots: [0], limit }, { scored: questions(size) });
    return createReport(await runOf(plan, fakeModel({ weigh })))[0].findings;
  };
  // The interval stands beside the number of questions that gave it.
  expect((await findings(72, null)).join()).toMatch(/points, on 72 questions\): this set is too small to tell\.$/);
  expect((await findings(72, 40)).join()).toMatch(
    /points, on 40 questions\): this set is too small to tell, even if all 72 of its questions were asked\.$/,
  );
  expect(await findings(6000, 40)).toEqual([expect.stringMatching(/about [\d,]+ questions would tell/)]);
});

test("labels come from a flag too, and must tell the models apart", () => {
  const flags = { model: ["a", "b"], modelLabels: ["Before", "After"] };
  expect(applyFlags({}, flags).models.map(({ label }) => label)).toEqual(["Before", "After"]);
  expect(() => applyFlags({}, { ...flags, modelLabels: ["One"] })).toThrow("1 label for 2 models");
  expect(() => parseExperiment({ models: ["a", { name: "b", label: "a" }] })).toThrow("lists a twice");
});

test.each([
  [
    ["runA/ckpt-5", "runB/ckpt-5/"],
    ["./ckpt-5", "./ckpt-5#2"],
    ["runA/ckpt-5", "runB/ckpt-5"],
  ],
  [
    ["/home/x/a/out/m.gguf", "/home/x/b/out/m.gguf"],
    ["./m.gguf", "./m.gguf#2"],
    ["a/out/m.gguf", "b/out/m.gguf"],
  ],
  [
    ["a/m", "a/m:q4f32_1"],
    ["./m", "./m:q4f32_1"],
    [undefined, undefined],
  ],
  [
    ["a/one", "b/two", "owner/one"],
    ["./one", "./two", "owner/one"],
    [undefined, undefined, undefined],
  ],
])("the terminal tells %j apart", (typed, stored, shown) => {
  expect(tellPathsApart(typed, stored)).toEqual(shown);
});
