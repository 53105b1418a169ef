import { describe, expect, test } from "vitest";
import { makePlan } from "../../src/experiment/plan.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { resolveMethod } from "../../src/methods/registry.ts";
import { paperModelOf } from "../../src/presets/paper-models.ts";
import { paperTables } from "../../src/presets/paper-tables.ts";
import { presetNamed, PRESETS } from "../../src/presets/registry.ts";
import { RunAggregator } from "../../src/results/run-aggregator.ts";
import { runModel } from "../../src/runner/runner.ts";
import { DATA, HAS_DATA, readPath } from "../support/datasets.ts";
import { ENVIRONMENT, fakeModel, memoryCache, optionsIn, questions } from "../support/runs.ts";

const PAPER = "Paper (full precision)";
const LLAMA_3 = "Llama-3-8B-Instruct-q4f16_1-MLC";
const TRAINING = questions(16, { prefix: "t" }).map((question) => ({ ...question, rationale: "It is plain." }));

/** Every set is the same four questions, whose right answers are at A, B, C and D. */
async function tablesOf(name, changes = {}, { model = fakeModel(), runModels = Infinity, setSizes } = {}) {
  const experiment = parseExperiment({ ...presetNamed(name).experiment("paper"), ...changes });
  const sets = experiment.datasets.map((set) => ({ name: set.name, questions: questions(4), training: TRAINING }));
  const plan = makePlan(experiment, sets, resolveMethod);
  const aggregator = new RunAggregator(plan, ENVIRONMENT, []);
  const options = { cache: memoryCache(), withPrompts: false, ...aggregator.hooks(() => undefined) };
  for (const each of experiment.models.slice(0, runModels)) await runModel(plan, each.name, model, options);
  const record = aggregator.record(runModels < experiment.models.length ? "stopped" : "finished");
  return paperTables({ ...record, ...(setSizes && { setSizes }) });
}

const published = ({ rows }) => rows.filter(([name]) => name === PAPER).map((row) => row.slice(1).join(" "));
const alwaysFirst = fakeModel({ weigh: (_, position) => 9 - position / 4 });

describe("the papers' figures, as they print them", () => {
  test("EoT Table 1", async () => {
    // Right only where there are four options or fewer.
    const weigh = (text, _, prompt) => (/^right q/.test(text) === optionsIn(prompt).length <= 4 ? 2 : 1);
    const [table] = await tablesOf("eot-table-1", {}, { model: fakeModel({ weigh }) });
    expect(table.title).toBe(`EoT Table 1 · ${LLAMA_3} · Standard · 5 examples`);
    expect(table.columns).toEqual(["Dataset", "Original", "+1", "+2", "-1", "-2"]);
    expect(table.rows[0].join(" ")).toMatch(
      /^mmlu-pro 100.00( 0.00 \(-100.0: -100.0 to \S+\)){2}( 100.00 \(0.0: -\S+ to \+\S+\)){2}$/,
    );
    expect(published(table)).toEqual([
      "37.43 35.24 (-2.19) 33.02 (-4.41) 39.21 (+1.78) 40.65 (+3.22)",
      "82.40 81.58 (-0.82) 80.86 (-1.54) 85.75 (+3.35) 91.50 (+9.10)",
      // The paper prints -3.61, which is not the difference of its two figures.
      "76.79 74.41 (-2.38) 73.12 (-3.67) 80.26 (+3.47) 83.22 (+6.43)",
      "35.61 33.81 (-1.80) 31.24 (-4.37) 44.67 (+9.06) 57.15 (+21.54)",
      "29.92 24.58 (-5.34) 23.66 (-6.26) 33.46 (+3.54) 46.45 (+16.53)",
    ]);
  });

  test("EoT Table 2", async () => {
    const [table] = await tablesOf("eot-table-2", { methods: ["standard", "eot"] });
    expect(table.columns.join(" ")).toBe("Model Method mmlu-pro arc-challenge commonsenseqa gsm8k-mc aqua");
    expect(published(table)).toEqual([
      "Standard 18.04 55.02 54.77 24.66 18.90",
      "EoT 19.72 55.45 56.00 25.14 21.25",
      "Standard 19.76 60.77 63.07 27.39 19.29",
      "EoT 22.14 62.23 67.27 27.55 22.44",
      "Standard 37.43 82.40 76.97 35.61 29.92",
      "EoT 39.02 83.09 78.29 38.20 33.07",
      "Standard 40.91 86.26 72.94 37.98 25.20",
      "EoT 41.60 86.43 73.52 41.17 26.77",
    ]);
  });

  test("EoT Table 3, whose gains follow from its accuracies", async () => {
    const [table] = await tablesOf("eot-table-3", { methods: presetNamed("eot-table-3").experiment("laptop").methods });
    expect(published(table)[0]).toBe("Zero-shot CoT Standard 80.55 36.10 75.12 34.50 27.50");
    expect(published(table).flatMap((row) => row.match(/\+[\d.]+/g)?.join(" ") ?? [])).toEqual([
      "+1.45 +1.70 +1.28 +2.25 +2.95",
      "+1.60 +1.85 +1.55 +2.85 +3.15",
      "+1.20 +2.30 +1.40 +2.80 +4.10",
      "+0.70 +1.20 +0.90 +3.00 +1.70",
      "+0.50 +1.50 +0.90 +2.50 +1.30",
      "+0.90 +1.90 +1.50 +3.00 +2.50",
    ]);
    expect(table.caption).not.toMatch(/fewer examples/);
  });

  test("Yi-1.5 and Marco-o1, which WebLLM lacks", async () => {
    const models = ["01-ai/Yi-1.5-9B-Chat", "bartowski/Marco-o1-GGUF:Q4_K_M"];
    const [table2] = await tablesOf("eot-table-2", { models, methods: ["standard", "eot"] });
    expect(published(table2)).toEqual([
      "Standard 40.84 88.44 81.74 46.73 29.92",
      "EoT 42.36 89.53 82.82 47.96 32.71",
      "Standard 43.25 89.61 81.65 46.27 27.95",
      "EoT 43.96 90.21 82.51 47.19 31.10",
    ]);
    const { methods } = presetNamed("eot-table-3").experiment("laptop");
    const [table3] = await tablesOf("eot-table-3", { models: models.slice(1), methods });
    expect(published(table3)).toEqual([
      "Zero-shot CoT Standard 88.00 42.00 80.00 45.00 26.50",
      "Zero-shot CoT EoT 89.20 (+1.20) 43.10 (+1.10) 82.20 (+2.20) 46.30 (+1.30) 28.90 (+2.40)",
      "Complex CoT Standard 89.00 42.80 81.80 46.00 27.60",
      "Complex CoT EoT 89.80 (+0.80) 43.60 (+0.80) 82.94 (+1.14) 47.50 (+1.50) 30.80 (+3.20)",
      "CoT Standard 89.40 43.00 82.13 46.80 28.50",
      "CoT EoT 90.40 (+1.00) 44.50 (+1.50) 83.01 (+0.88) 48.50 (+1.70) 32.20 (+3.70)",
    ]);
  });

  test("EoT Table 5, which says when the run was not timed", async () => {
    const [table] = await tablesOf("eot-table-5", { methods: ["standard", "eot"], timed: false });
    expect(published(table)).toEqual(["1.41 1.51", "1.02 1.19", "1.96 2.64", "0.95 1.54", "1.51 2.77"]);
    expect(table.rows[0]).toEqual(["arc-challenge", "", ""]);
    expect(table.caption).toMatch(/no seconds of their own/);
  });

  test("SEDE Table 1, with a dash where nothing fits", async () => {
    // Five examples fit with two options each, and not with four.
    const [table] = await tablesOf("sede-table-1", {}, { model: fakeModel({ context: 650 }) });
    expect(table.rows.slice(-4)).toEqual([
      ["Standard", "5", "–", "–", "–"],
      ["DEBIAS", "5", "–", "–", "–"],
      ["SEDE", "5", "1.00", "1.00", "1.00"],
      [PAPER, "5", "0.72", "0.78", "0.78"],
    ]);
    expect(published(table).slice(0, -1)).toEqual([
      "0 0.04 0.02 0.02",
      "0 0.04 0.02 0.02",
      "0 0.10 0.08 0.08",
      "1 0.13 – –",
      "1 0.15 – –",
      "1 0.39 0.37 0.37",
    ]);
    expect(table.caption).toMatch(
      /70B's. No published figures for Standard with 5 examples or DEBIAS with 5 examples: the paper has only 0 and 1. A dash means/,
    );
  });
});

describe("which runs get the published figures", () => {
  const table2 = async (changes, options?) =>
    (
      await tablesOf(
        "eot-table-2",
        { models: [LLAMA_3], datasets: ["aqua"], methods: ["standard"], ...changes },
        options,
      )
    )[0];

  test.each([
    ["another quantisation", { models: ["Llama-3-8B-Instruct-q4f32_1-MLC-1k"] }],
    [
      "a server's model",
      { models: [{ name: "mine", servedAs: "llama3:8b-instruct-q4_0", endpoint: "https://example.org/v1" }] },
    ],
    ["the usual split by name", { datasets: [{ source: "aqua", split: "test" }] }],
    ["a set under another name", { datasets: [{ source: "aqua", name: "algebra" }] }],
  ])("%s does", async (_, changes) => {
    const table = await table2(changes);
    expect(published(table)).toEqual(["Standard 29.92"]);
    expect(table.caption).not.toMatch(/No published/);
  });

  test.each([
    [
      { models: ["Llama-3.1-8B-Instruct-q4f16_1-MLC"] },
      /for Llama-3.1-8B-Instruct-q4f16_1-MLC: the paper has only Llama-2-7b-chat, .* and Marco-o1\.$/,
    ],
    [{ datasets: ["aqua.csv"] }, /for aqua: the paper's questions are those of mmlu-pro, .* in its usual split\.$/],
    [{ datasets: [{ source: "aqua", split: "dev" }] }, /for aqua-dev: the paper's questions/],
    [{ shots: [1] }, /for Standard with 1 example: the paper has only 5\.$/],
    [{ options: ["+1"] }, /for \+1 options: the paper has only the set's own options\.$/],
    [{ methods: [{ name: "standard", reading: "cot" }] }, /for the reading cot: the paper has only direct\.$/],
    [{ methods: ["sede", "debias"] }, /for SEDE or DEBIAS: the paper has only Standard and EoT\.$/],
  ])("%j does not, and one sentence says why", async (changes, reason) => {
    const table = await table2(changes);
    expect(published(table)).toEqual([]);
    expect(table.caption.match(/No published figures/g)).toHaveLength(1);
    expect(table.caption).toMatch(reason);
  });

  test.runIf(HAS_DATA).each([
    ["arc-challenge/test-00000-of-00001.parquet", ["Standard 82.40"]],
    ["arc-challenge/ARC-Challenge-Test.jsonl", ["Standard 82.40"]],
    ["commonsenseqa/dev_rand_split.jsonl", ["Standard 76.97"]],
    ["aqua/test.json", ["Standard 29.92"]],
    ["aqua/dev.json", []],
  ])("a local copy is known by its questions: %s", async (path, rows) => {
    const { reference } = (await readPath(`${DATA}/${path}`)).summary;
    expect(published(await table2({ datasets: [reference] }))).toEqual(rows);
  });

  test.each([
    [{ source: "test.parquet", mapping: { id: "question_id", subject: "category" } }, 11_700, ["Standard 37.43"]],
    [{ source: "hf:TIGER-Lab/MMLU-Pro", split: "validation" }, 70, []],
    [{ source: "data.tar.gz", mapping: { sheet: "gsm8k-mc/test.jsonl" } }, 1319, ["Standard 35.61"]],
    [{ source: "data.tar.gz", mapping: { sheet: "gsm8k-mc/train.jsonl" } }, 7468, []],
    [{ source: "quiz.csv" }, 1319, []],
  ])("without a known pin, %j of %i questions goes by its looks, and says so", async (dataset, size, rows) => {
    const table = await table2({ datasets: [dataset] }, { setSizes: [size] });
    expect(published(table)).toEqual(rows);
    expect(table.caption).toMatch(rows.length > 0 ? /its questions were not checked/ : /No published figures/);
  });

  test.each([
    ["meta-llama/Meta-Llama-3-8B-Instruct", "Llama-3-8B-Instruct"],
    ["hf:meta-llama/Llama-2-13b-chat-hf@a2cb7a7:q4f16_1", "Llama-2-13b-chat"],
    ["meta-llama/Llama-2-7b-hf", "Llama-2-7b"],
    ["https://huggingface.co/microsoft/Phi-3.5-mini-instruct/tree/main", "Phi-3.5-mini-instruct"],
    ["mlc-ai/Llama-3-8B-Instruct-q4f16_1-MLC", "Llama-3-8B-Instruct"],
    ["TheBloke/Llama-2-7B-Chat-GGUF:Q5_K_S", "Llama-2-7b-chat"],
    ["hf.co/mradermacher/Marco-o1-i1-GGUF:IQ4_XS", "Marco-o1"],
    ["./Meta-Llama-3-8B-Instruct.Q8_0.gguf#2", "Llama-3-8B-Instruct"],
    ["./microsoft_Phi-3.5-mini-instruct-bf16.gguf", "Phi-3.5-mini-instruct"],
    ["./Yi-1.5-9B-Chat-Q4_K_M-00001-of-00006.gguf", "Yi-1.5-9B-Chat"],
    ["https://huggingface.co/a/b/resolve/main/Marco-o1-Q6_K_L.gguf?download=true", "Marco-o1"],
    ["./Yi-1.5-9B-Chat", "Yi-1.5-9B-Chat"],
    ["01-ai/Yi-1.5-9B-Chat-16K", undefined],
    ["meta-llama/Meta-Llama-3-8B", undefined],
    ["Hermes-2-Pro-Llama-3-8B-q4f16_1-MLC", undefined],
    ["someone/Llama-3-8B-Instruct-abliterated-GGUF", undefined],
    ["someone/Llama-2-7b-chat-hf-finetuned", undefined],
    ["Phi-3.5-vision-instruct-q4f16_1-MLC", undefined],
  ])("the model %s is %s", (name, model) => {
    expect(paperModelOf({ name, pin: null })).toBe(model);
  });

  test.each(["eot-figure-3", "eot-figure-4", "sede-figure-2", "sede-swe-mc"])(
    "%s says that it has none",
    async (name) => {
      const [table] = await tablesOf(name, { datasets: ["aqua"], methods: ["eot"], options: [4], shots: [0] });
      expect(table.caption).toMatch(/no published figures/);
    },
  );
});

test("exclusion accuracy is shown with chance in the row below", async () => {
  const changes = { models: ["practice"], datasets: ["aqua"], methods: ["standard", "eot"] };
  // D goes first and then C, each of which is one question's right answer.
  expect((await tablesOf("eot-figure-3", changes, { model: alwaysFirst }))[0].rows).toEqual([
    ["practice", "EoT", "0.3", "75.00 (4)", "50.00 (4)"],
    ["By chance", "", "", "75.00", "50.00"],
  ]);
});

test("a model that always picks A has an RStd of 43.30, the deviation of 100, 0, 0 and 0", async () => {
  const [table] = await tablesOf("position-bias", {}, { model: alwaysFirst });
  expect(table.rows[0].slice(0, 4)).toEqual(["Standard", "25.00", "43.30", "1.0"]);
  expect(table.rows.map(([method]) => method)).toEqual(["Standard", "DEBIAS", "Cyclic", "PriDe", "SEDE"]);
});

test("Figure 1 gives the lowest and highest repeat", async () => {
  let asked = 0;
  // Wrong on the first repeat's four questions, which the fake answers last.
  const weigh = (text) => (/^right q/.test(text) ? (++asked > 4 ? 0.5 : 2) : 1);
  const changes = { datasets: ["arc-easy"], methods: ["standard"], options: [5], repeats: 2 };
  const [table] = await tablesOf("sede-figure-1", changes, { model: fakeModel({ weigh }) });
  expect([table.columns, ...table.rows]).toEqual([
    ["Method", "5 options"],
    ["Standard", "50.00 (0.00 to 100.00)"],
  ]);
});

test("an unfinished run says so, and distinguishes unreached cells from those that are too long", async () => {
  const changes = { models: ["a", "b"], datasets: ["aqua"], methods: ["standard"] };
  const [table] = await tablesOf("eot-table-2", changes, { runModels: 1 });
  expect(table.rows).toEqual([
    ["a", "Standard", "100.00"],
    ["b", "Standard", "…"],
  ]);
  expect(table.caption).toMatch(/not reached.*unfinished/);
});

test("a method with its own number of examples is not given the grid's", async () => {
  const changes = {
    models: ["a"],
    datasets: ["x"],
    methods: ["standard", "sede", { name: "sede", shots: 0 }],
    shots: [2],
  };
  const [byMethod] = await tablesOf("eot-table-2", changes);
  expect(byMethod.title).toBe("EoT Table 2 · 2 examples, but 0 for SEDE (shots 0)");
  const [byExamples] = await tablesOf("sede-table-1", changes);
  expect(byExamples.rows.map(([, examples]) => examples)).toEqual(["2", "2", "0"]);
});

test("a set too small for the examples asked for says so", async () => {
  const [table] = await tablesOf("sede-swe-mc", { shots: [20], methods: ["standard"] });
  expect(table.caption).toMatch(/fewer examples than stated/);
});

describe.each(PRESETS.slice(1).map(({ name }) => name))("%s", (name) => {
  const grid = { models: ["a", "b"], datasets: ["x", "y"], methods: ["eot", "sede"], shots: [0, 1], options: [3, 4] };

  test.each([0, 2])("lays out any grid, with %i of its two models run", async (runModels) => {
    const tables = await tablesOf(name, { ...grid, repeats: 1 }, { runModels });
    expect(new Set(tables.map(({ title }) => title)).size).toBe(tables.length);
    for (const { columns, rows } of tables) {
      expect(rows.map((row) => row.length)).toEqual(rows.map(() => columns.length));
      expect(rows.flat().join()).not.toMatch(/NaN|undefined|null/);
    }
    // Each of the 32 results has a cell of its own. Before it runs, only EoT is known to exclude.
    const cells = tables.flatMap(({ rows }) => rows.flat());
    if (runModels === 0)
      expect(cells.filter((cell) => cell === "…").length).toBeGreaterThanOrEqual(name === "eot-figure-3" ? 16 : 32);
    else expect(cells).not.toContain("…");
  });
});

test.each(["quick", undefined, "from-a-later-release"])("the preset %s has no tables", async (preset) => {
  expect(await tablesOf("quick", { preset })).toEqual([]);
});
