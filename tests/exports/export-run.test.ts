import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { exportCommand } from "../../src/cli/commands/export.ts";
import { evaluate, EXPORT_FORMATS, exportRun, parseRunFile } from "../../src/index.ts";
import { csvRecords } from "../support/csv.ts";
import { fakeModel, questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const RELEASED = "tests/fixtures/run-file-v1.json";

/** It weighs the right option 3 and the others 1, but is misled on q0, whose right option is the first. */
const weigh = (text) => (text === "wrong q0-2" ? 5 : text.startsWith("right") ? 3 : 1);
const runOf = (settings = {}, model = {}) =>
  evaluate({
    model: { ...fakeModel({ weigh }), ...model },
    questions: questions(4),
    methods: ["standard", "sede"],
    shots: 0,
    ...settings,
  });
const run = await runOf();

const textOf = async (...given) => (await exportRun(...given))[0].content.text();

async function harness(given, options?) {
  const files = await exportRun(given, "lm-eval", options);
  const [results, ...samples] = await Promise.all(files.map(({ content }) => content.text()));
  const tasks = samples.map((text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  return { paths: files.map(({ path }) => path), results: JSON.parse(results), samples, tasks };
}
const q0 = (rows) => rows.find(({ doc }) => doc.id === "q0");
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

describe("CSV", () => {
  test("has a row for each answer", async () => {
    const rows = csvRecords(await textOf(run, "questions-csv"));
    expect(rows).toHaveLength(8);
    expect(rows.find(({ id }) => id === "q0")).toMatchObject({
      ...{ arm: "0", method: "standard", options: "as given", question: "Stem of q0?", option_count: "4" },
      ...{ gold: "0", gold_text: "right q0-0", answer: "2", answer_text: "wrong q0-2", correct: "0", calls: "1" },
    });
  });

  test("has a row for each arm, with its method's comparison", async () => {
    const rows = csvRecords(await textOf(await runOf({ repeats: 2 }), "arms-csv"));
    expect(rows.map((row) => [row.arm, row.label, row.repeat, row.correct, row.accuracy, row.baseline, row.p])).toEqual(
      [
        ["0", "Standard", "0", "3", "0.75", "", ""],
        ["1", "Standard", "1", "3", "0.75", "", ""],
        ["2", "SEDE", "0", "3", "0.75", "Standard", "1"],
        ["3", "SEDE", "1", "3", "0.75", "Standard", "1"],
      ],
    );
  });
});

test("tables have the results, a preset's layout, and on request the details", async () => {
  expect(await textOf(run, "markdown")).toMatch(/^\| SEDE +\| +75\.0% \|/m);
  expect(await textOf(run, "latex")).toMatch(/^ +SEDE +& +75\.0\\% &/m);
  expect(await textOf(run, "markdown")).not.toMatch("Recall by position");
  expect(await textOf(run, "markdown", { details: true })).toMatch("### Recall by position");
  const ofPreset = { ...run, experiment: { ...run.experiment, preset: "sede-figure-1" } };
  expect(await textOf(ofPreset, "markdown")).toMatch(/^### SEDE Figure 1/);
});

test("a run that was stopped before any figure exports in every format, and says that it is unfinished", async () => {
  const stopped = await runOf({ signal: AbortSignal.abort() });
  for (const format of Object.keys(EXPORT_FORMATS)) expect(await textOf(stopped, format)).not.toMatch(/NaN|undefined/);
  expect(csvRecords(await textOf(stopped, "arms-csv"))[0]).toMatchObject({ status: "stopped", accuracy: "" });
  expect(await textOf(stopped, "markdown")).toMatch("No verdict until the run finishes");
});

describe("lm-evaluation-harness's files", () => {
  test("have a task for each arm, with the harness's mean and standard error", async () => {
    const { paths, results } = await harness({ ...run, startedAt: "2026-01-31T12:00:00.000Z" });
    expect(paths).toEqual([
      "fake/results_2026-01-31T12-00-00.000.json",
      "fake/samples_questions_standard_2026-01-31T12-00-00.000.jsonl",
      "fake/samples_questions_sede_2026-01-31T12-00-00.000.jsonl",
    ]);
    expect(results.results.questions_sede).toMatchObject({ "acc,none": 0.75, "acc_stderr,none": 0.25 });
    expect(results).toMatchObject({ date: 1769860800, model_name: "fake", "n-shot": { questions_sede: 0 } });
  });

  test("give one showing's own log-probabilities, as strings", async () => {
    const { tasks, samples } = await harness(await runOf({ withPrompts: true }));
    const row = q0(tasks[0]);
    expect(row).toMatchObject({ target: "0", filter: "none", metrics: ["acc"], acc: 0, target_hash: sha256("0") });
    expect(row.filtered_resps.map(([log]) => (100 * Math.exp(log)).toFixed(6))).toEqual(
      ["3", "1", "5", "1"].map((weight) => `${weight}.000000`),
    );
    expect(row.resps[2]).toEqual([[expect.any(String), "False"]]);
    expect(row.arguments.gen_args_2).toEqual({ arg_0: row.winnow.steps[0].prompt, arg_1: " C" });
    expect(row.prompt_hash).toBe(sha256(row.winnow.steps[0].prompt));
    // From Python: hashlib.sha256(json.dumps(doc, indent=2, ensure_ascii=False).encode()).
    expect(row.doc_hash).toBe("9192d5bddbeafbc5f99a927300aceed0acdfbf2ab450a04ae241e76411318ffb");
    expect(samples[0]).toMatch('"acc":1.0}');
  });

  test("give a tournament's decision, with its steps beside it", async () => {
    const { tasks } = await harness(run);
    const row = q0(tasks[1]);
    expect(row.filtered_resps.map(([log]) => log)).toEqual(["-inf", "-inf", "0", "-inf"]);
    expect(row.winnow.steps).toHaveLength(3);
    expect(row.doc_id).toBe(q0(tasks[0]).doc_id);
  });

  test("rebuild the prompts that a run did not record", async () => {
    const prompts = async (...given) =>
      (await harness(...given)).tasks.flat().map((row) => row.arguments.gen_args_0.arg_0);
    const templateOf = async () => fakeModel().render;
    expect(await prompts(run, { templateOf })).toEqual(await prompts(await runOf({ withPrompts: true })));
    expect((await prompts(run))[0]).toMatch(/\[user\]\n.*Stem of/s);
  });

  test("keep acc for cloze's raw scores, and acc_norm for the normalised ones", async () => {
    // The longer option is less likely as a whole, and more likely by the character.
    const given = [{ stem: "?", options: ["wrong", "the answer, which is far longer"], gold: 1 }];
    const model = fakeModel({ weigh: (text) => (text === "wrong" ? 2 : 1) });
    const { results } = await harness(
      await runOf({ questions: given, methods: [{ name: "standard", reading: "cloze" }] }, model),
    );
    expect(Object.values(results.results)).toMatchObject([
      { "acc,none": 0, "acc_norm,none": 1, "acc_stderr,none": "N/A" },
    ]);
  });

  test("claim no accuracy where the set gives no answers", async () => {
    const { results, tasks } = await harness(await runOf({ questions: [{ stem: "?", options: ["a", "b"] }] }));
    expect(results.results.questions_standard).not.toHaveProperty(["acc,none"]);
    expect(tasks[0]).toMatchObject([{ target: "", metrics: [] }]);
  });

  test("stay in their folder and apart, whatever things are called", async () => {
    const arms = run.arms.map((arm) => ({ ...arm, model: "../../Über/", dataset: "../数据", label: "X" }));
    const { paths } = await harness({ ...run, arms });
    expect(paths.map((path) => path.replace(/_\d{4}-.*/, ""))).toEqual([
      "Uber/results",
      "Uber/samples_unnamed_x",
      "Uber/samples_unnamed_x#2",
    ]);
  });
});

describe("winnow export", () => {
  vi.spyOn(console, "error").mockImplementation(() => undefined);
  const winnowExport = (...args) => exportCommand().parseAsync(args, { from: "user" });

  test("writes a released run file in every format", async () => {
    for (const format of Object.keys(EXPORT_FORMATS))
      await winnowExport(RELEASED, "--format", format, "--out", scratch(format));
    const released = parseRunFile(JSON.parse(readFileSync(RELEASED, "utf8")));
    expect(JSON.parse(readFileSync(scratch("run"), "utf8"))).toEqual(released);
    expect(
      csvRecords(readFileSync(scratch("arms-csv"), "utf8").slice(1)).map(({ accuracy }) => Number(accuracy)),
    ).toEqual(released.arms.map(({ accuracy }) => accuracy));
    expect(readdirSync(scratch("lm-eval/practice"))).toHaveLength(released.arms.length + 1);
  });

  test("refuses an unknown format, a folder with no name, and to overwrite its input", async () => {
    const input = scratch("input.json", readFileSync(RELEASED));
    await expect(winnowExport(input, "--format", "csv")).rejects.toThrow('Did you mean "questions-csv"?');
    await expect(winnowExport(input, "--format", "lm-eval")).rejects.toThrow("Name a folder with --out");
    await expect(winnowExport(input, "--format", "latex", "--out", input)).rejects.toThrow("input is read from it");
  });
});
