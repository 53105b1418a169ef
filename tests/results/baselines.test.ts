import { expect, test } from "vitest";
import { readLink } from "../../src/links/read-link.ts";
import { presetNamed } from "../../src/presets/registry.ts";
import { listVerdicts } from "../../src/results/list-verdicts.ts";
import { createReport } from "../../src/results/report/report.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { selectChart } from "../../src/ui/charts/select-chart.ts";
import { parseExplorerState } from "../../src/ui/explorer/url-state.ts";
import { sharedRun } from "../support/links.ts";
import { fakeModel, planOf, questions, runOf } from "../support/runs.ts";

const methods = ["direct", "zero-shot-cot"].flatMap((reading) =>
  ["standard", "eot"].map((name) => ({ name, reading })),
);
/** Always wrong at once, and always right after reasoning. It is so sure that EoT changes nothing. */
const model = () =>
  fakeModel({
    write: () => " Pondered.",
    weigh: (text, position, prompt) =>
      text.startsWith("right") ? (JSON.stringify(prompt).includes("Pondered") ? 99 : 1e-9) : 10 ** (-2 - position),
  });
const run = (given) =>
  runOf(planOf({ methods, shots: [0], baseline: "same-reading", ...given }, { scored: questions(24) }), model());
const sidesOf = (file, kind = "method") =>
  listVerdicts(file)
    .filter((verdict) => verdict.kind === kind)
    .map(({ subject, baseline, verdict }) => `${subject.label} | ${baseline.label} | ${verdict}`);

test("Table 3 tests EoT against Standard with the same reading", async () => {
  const { methods: six, baseline } = presetNamed("eot-table-3").experiment("laptop");
  const file = await runOf(planOf({ methods: six, baseline }, { scored: questions(4) }));
  expect(sidesOf(file)).toEqual(
    ["zero-shot-cot", "complex-cot", "cot"].map((cot) => `EoT (${cot}) | Standard (${cot}) | too close to call`),
  );
  expect((await verifyRun(file)).problems).toEqual([]);
});

test("a better reading is not counted as the method's gain", async () => {
  const file = await run({});
  expect(file.rows.map(({ accuracy }) => accuracy)).toEqual([0, 0, 1, 1]);
  expect(file.comparisons.map(({ baseline, arm, difference }) => [baseline, arm, difference])).toEqual([
    [0, 1, 0],
    [2, 3, 0],
  ]);
  const [section] = createReport(file);
  expect(section.findings[1]).toMatch(
    /^EoT \(zero-shot-cot\) against Standard \(zero-shot-cot\): the answers are identical/,
  );
  expect(section.columns).toContain("vs its reading's baseline");
  expect(selectChart(file, {}).figure.table.columns).toContain("Points against its reading's baseline");
  const { filters } = parseExplorerState({}, file.arms, file.experiment.baseline);
  expect(filters.filter((filter) => filter.startsWith("fixed"))).toEqual(["fixed-1", "fixed-3"]);
});

test("without the setting, as in earlier run files, the first method is everyone's baseline", async () => {
  const file = await run({ baseline: undefined });
  expect(sidesOf(file).at(-1)).toBe("EoT (zero-shot-cot) | Standard (direct) | better");
  expect((await verifyRun(file)).problems).toEqual([]);
  const relabelled = { ...file, experiment: { ...file.experiment, baseline: "same-reading" } };
  expect((await verifyRun(relabelled)).problems).not.toEqual([]);
});

test("pooled prompts and early stopping use the same baselines", async () => {
  const prompts = [{ name: "a" }, { name: "b", instruction: "Pick one." }];
  const file = await run({ prompts, until: "decided" });
  expect(sidesOf(file, "pooled").map((line) => line.split(" | ")[1])).toEqual([
    "Standard (direct)",
    "Standard (zero-shot-cot)",
  ]);
  expect(file.pooled.map(({ difference }) => difference)).toEqual([0, 0]);
  expect((await verifyRun(file)).problems).toEqual([]);
  // Against the first method, the two methods that reason are soon shown to be better.
  const stops = async (baseline) => {
    const plan = planOf({ methods, shots: [0], baseline, until: "decided" }, { scored: questions(80) });
    return (await runOf(plan, model())).arms.map(({ stop }) => stop !== undefined);
  };
  expect(await stops("first")).toEqual([false, false, true, true]);
  expect(await stops("same-reading")).toEqual([false, false, false, false]);
});

test("a link keeps each method's baseline", async () => {
  const { link } = await sharedRun({ methods, baseline: "same-reading", repeats: 2 });
  const { comparisons } = await readLink((await link()).hash);
  expect(comparisons.map(({ baseline, arm }) => [baseline, arm])).toEqual([
    [0, 2],
    [4, 6],
  ]);
});
