import { expect, test } from "vitest";
import { range } from "../../src/core/lists.ts";
import { exportRun } from "../../src/exports/export-run.ts";
import { packFigures, unpackFigures } from "../../src/links/encoding/packed-results.ts";
import { findMethod } from "../../src/methods/registry.ts";
import { parseAnswer } from "../../src/readings/answer-parser.ts";
import { createReport } from "../../src/results/report/report.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { stepPrompts } from "../../src/results/step-prompts.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { classifier, classQuestions, classRows } from "../support/classification.ts";
import { DATA, HAS_DATA, readPath } from "../support/datasets.ts";
import { optionsIn, planOf, runOf, textOf } from "../support/runs.ts";

const INSTRUCTION =
  "Classify each text: choose the option that describes it best. Your output should only include options, and nothing else.";

async function planFor(count, given) {
  const [scored, training] = [
    await classQuestions(classRows(count, 2)),
    await classQuestions(classRows(count, 6, "Example")),
  ];
  return planOf(given, { scored, training });
}

test("the classes are listed once before the examples, and a contest's after its text", async () => {
  const classes = [
    { name: "late", description: "slow" },
    { name: "refund", label: "1" },
    { name: "none of the above" },
  ];
  const scored = await classQuestions([{ text: "Where is it?", label: "late" }], classes);
  const training = await classQuestions([{ text: "Pay me.", label: "1" }], [{ name: "0" }, { name: "1" }]);
  const plan = planOf({ methods: ["standard", "sede"], shots: 1, layout: "plain" }, { scored, training });
  const [standard, sede] = (await runOf(plan, classifier(), { withPrompts: true })).arms.map(
    ({ items }) => items[0].steps[0].prompt,
  );
  expect(standard).toBe(
    `${INSTRUCTION}\n\nOptions:\nA. late: slow\nB. refund\nC. none of the above\n\n` +
      "Text: Pay me.\nAnswer: B\n\nText: Where is it?\nAnswer:",
  );
  expect(sede.slice(INSTRUCTION.length)).toMatch(
    /^\n\nText: Pay me.\nOptions:\n(A. refund\nB. .*\nAnswer: A|A. .*\nB. refund\nAnswer: B)\n\nText: Where is it\?\nOptions:\nA. .*\nB. .*\nAnswer:$/,
  );
});

test("every method classifies among 60 classes, and the run file verifies with the list in it once", async () => {
  const methods = [
    "standard",
    { name: "eot", threshold: 1, maxThreshold: 1 },
    "sede",
    { name: "debias", permutations: 3 },
    "poe",
  ];
  const model = classifier();
  const run = await runOf(await planFor(60, { methods, limit: 3 }), model, { withPrompts: true });
  expect(run.rows.map(({ accuracy, details }) => [accuracy, details.macroF1])).toEqual(methods.map(() => [1, 1]));
  expect(model.waves[0].find(({ labels }) => labels.length === 60).labels).toEqual(
    range(60).map((index) => `${index + 1}`),
  );

  // In EoT's rounds, each example's answer is still its own class.
  for (const { prompt } of model.waves.flat().filter(({ labels }) => labels.length > 20)) {
    const listed = new Map(optionsIn(prompt));
    const solved = [...textOf(prompt).matchAll(/about (\w+)\.\nAnswer: (\w+)/g)];
    expect(solved.map(([, , label]) => listed.get(label))).toEqual(solved.map(([, name]) => name));
  }
  const orders = run.arms[3].items.map(({ steps }) => JSON.stringify(steps.map(({ shown }) => shown)));
  expect(new Set(orders).size).toBe(1);
  const [item] = run.arms[1].items;
  expect(await stepPrompts(run, 1, run.questions[item.question], item, textOf, findMethod)).toEqual(
    item.steps.map(({ prompt }) => prompt),
  );

  const file = JSON.parse(await (await exportRun(run, "run"))[0].content.text());
  file.environment = { winnow: "0", reuse: true, models: [] };
  expect(file.classes.set).toHaveLength(60);
  expect([...file.questions, ...file.demonstrations].filter((one) => one.options ?? one.classes)).toEqual([]);
  expect(parseRunFile(file).questions).toEqual(run.questions);
  expect((await verifyRun(file)).problems).toEqual([]);
  file.rows[0].details.macroF1 = 0.5;
  expect((await verifyRun(file)).problems).toEqual(["rows[0].details.macroF1 is 0.5, but should be 1."]);
});

test.each(["cloze", "cot", "text"])("the reading %s classifies among 60 classes", async (reading) => {
  const write = ({ prompt }) => {
    const [, name] = /about (\w+)/.exec(textOf(prompt).split("Text: ").at(-1));
    return reading === "cot" ? " It says so plainly." : ` ${optionsIn(prompt).find(([, text]) => text === name)[0]}`;
  };
  const weigh = (text, _, prompt) =>
    textOf(prompt)
      .split(/Text: |Question: /)
      .at(-1)
      .includes(`about ${text}.`)
      ? 50
      : 0.1;
  const plan = await planFor(60, { methods: [{ name: "standard", reading }], limit: 4, shots: 2 });
  expect((await runOf(plan, classifier({ write, weigh }))).rows[0].accuracy).toBe(1);
});

test.each([
  ["77", 76],
  ["Not 3. The answer is 64.", 63],
  ["12. kind 11", 11],
  ["The answer is kind 70.", 70],
  ["78", null],
  ["The answer is 3 or 61.", null],
])("among 77 options, the reply %j is read", (reply, option) => {
  expect(
    parseAnswer(
      reply,
      range(77).map((index) => `kind ${index}`),
    ),
  ).toBe(option);
});

test.each([true, false])("a sorted file gives examples of every class (a file of examples: %s)", async (hasFile) => {
  const rows = await classQuestions([...classRows(1, 90, "Common"), ...classRows(3, 30)]);
  const scored = hasFile ? await classQuestions(classRows(3, 2, "Other")) : rows;
  const { sampler } = planOf({ shots: 3, repeats: 3 }, { scored, training: hasFile ? rows : null }).datasets[0];
  for (const repeat of range(3))
    expect(
      sampler
        .questionsFor({ repeat, shots: 3, subject: null })
        .map(({ gold }) => gold)
        .sort(),
    ).toEqual([0, 1, 2]);
});

test("examples of a class that the set lacks are not shown, and a note says so", async () => {
  const [scored, training] = [await classQuestions(classRows(2, 2)), await classQuestions(classRows(3, 3, "Example"))];
  const { notes, datasets } = planOf({}, { scored, training });
  expect(datasets[0].sampler.candidates).toHaveLength(6);
  expect(notes.join()).toContain('1 label that it lacks ("kind_2")');
});

test("the report and the CSV name the classes", async () => {
  const model = classifier({ weigh: (text) => (text === "kind_1" ? 50 : 1) });
  const run = await runOf(await planFor(2, { methods: ["standard"] }), model);
  const [{ notes, columns, lines, details }] = createReport(run);
  // F1 is 0 for one class and 2/3 for the other.
  expect(lines[0].cells[columns.indexOf("Macro-F1")]).toBe("33.3%");
  expect(notes).toContain("Standard most often took kind_0 for kind_1 (2).");
  expect(details.find(({ title }) => title === "Most confused pairs").rows).toEqual([
    ["Standard", "kind_0", "kind_1", "2"],
  ]);
  expect(unpackFigures(packFigures(run), run.arms).rows[0].details.macroF1).toBe(0.333);
  const headerOf = async (format) => (await (await exportRun(run, format))[0].content.text()).split(/\r?\n/)[0];
  expect(await headerOf("questions-csv")).toMatch(/,probability_kind_0,probability_kind_1$/);
  expect(await headerOf("arms-csv")).toMatch(/,macro_f1$/);
});

test.runIf(HAS_DATA)("all 3,080 rows of Banking77 are scored, and none is an example", async () => {
  const open = async (split) => (await readPath(`${DATA}/banking77/${split}.csv`)).questions;
  const [scored, training] = [await open("test"), await open("train")];
  const { sample, sampler, shuffle } = planOf({}, { scored, training }).datasets[0];
  expect([sample.length, shuffle]).toEqual([3080, false]);
  const texts = new Set(scored.map(({ stem }) => stem.toLowerCase()));
  expect(sampler.candidates.filter(({ stem }) => texts.has(stem.toLowerCase()))).toEqual([]);
  expect(sampler.candidates.length).toBeGreaterThan(9990);
});
