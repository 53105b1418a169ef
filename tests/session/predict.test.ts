// Answering new rows, through the real runner and store.
import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { seededRandom } from "../../src/core/random.ts";
import { ALL_CAPABILITIES } from "../../src/engines/engine.ts";
import { ENGINES } from "../../src/engines/registry.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { describeEvidence, rankMethods } from "../../src/results/best-method.ts";
import { confidenceOf } from "../../src/methods/confidence.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { predict } from "../../src/session/predict/predict.ts";
import { setupFromRun } from "../../src/session/predict/setup.ts";
import { Store } from "../../src/storage/store.ts";
import { classifier, classQuestions, classRows } from "../support/classification.ts";
import { csvRecords } from "../support/csv.ts";
import { mockServer } from "../support/mock-server.ts";
import { fakeModel, planOf, questions, runOf, textOf } from "../support/runs.ts";

vi.stubGlobal("navigator", { userAgent: "test" });

/** Any change to a prompt, such as another example or order, changes its probabilities. */
const touchy = (given = {}) =>
  fakeModel({ weigh: (text, _, prompt) => 1 + seededRandom(text + textOf(prompt)).fraction(), ...given });
const promptsOf = ({ waves }) => waves.flat().map(({ prompt }) => textOf(prompt));
const ROWS = questions(45, { prefix: "new" });
const newStore = () => Store.open(crypto.randomUUID());

async function answer(setup, rows, { model = touchy(), store, stopAfter = Infinity, access, ...job } = {}) {
  const engine = {
    accepts: () => true,
    check() {},
    resolve: async (source) => ({
      source,
      capabilities: ALL_CAPABILITIES,
      report: {},
      notes: [],
      load: async () => ({ model, close() {} }),
    }),
  };
  const stopping = new AbortController();
  const { answer: reply } = model;
  model.answer = (requests) => (model.waves.length >= stopAfter && stopping.abort(), reply(requests));
  const lines = rows.map(({ stem, options }) =>
    JSON.stringify(setup.classes ? { text: stem } : { question: stem, choices: options }),
  );
  const context = {
    engines: access ? ENGINES : [engine],
    store: store ?? (await newStore()),
    site: {},
    signal: stopping.signal,
  };
  const file = new File([lines.join("\n")], "rows.jsonl");
  const { status, output } = await predict({ ...setup, ...job, file }, { access }, context, () => undefined);
  return { status, ...output?.report, records: output && csvRecords(await output.content.text()), model };
}

async function like(given, data) {
  const model = touchy();
  const run = await runOf(planOf({ shots: 2, questionsPerDraw: 5, ...given }, data), model);
  return { run, model, setup: setupFromRun(run, run.questions, 0) };
}

const RUN_OFF = `export default { name: "mine", async decide({ optionIds }, { ask, random, best }) {
  return { answer: best(await ask({ options: random.shuffle(optionIds) })) }; } };`;

test.each([
  "standard",
  "sede",
  "debias",
  "pride",
  "poe",
  "cyclic",
  { name: "eot", exclude: "random" },
  { name: "mine", source: RUN_OFF },
])("%j gives a row the same answer when reversed, repeated, alone, and after a stop", async (method) => {
  const { setup } = await like({ methods: [method.source ? "standard" : method] });
  if (method.source) setup.experiment.methods = [method];
  const { records } = await answer(setup, ROWS);
  expect(new Set(records.map(({ confidence }) => confidence)).size).toBeGreaterThan(30);
  expect(records.every(({ answer, runner_up }) => answer && runner_up && answer !== runner_up)).toBe(true);
  expect((await answer(setup, ROWS.toReversed())).records).toEqual(records.toReversed());
  expect((await answer(setup, [ROWS[40], ROWS[3], ROWS[40]])).records).toEqual([records[40], records[3], records[40]]);

  const store = await newStore();
  const whole = await answer(setup, ROWS);
  expect(await answer(setup, ROWS, { store, stopAfter: whole.model.waves.length - 2 })).toMatchObject({
    status: "stopped",
  });
  const resumed = await answer(setup, ROWS.toReversed(), { store });
  expect(resumed.records).toEqual(records.toReversed());
  expect(promptsOf(resumed.model).length).toBeLessThan(promptsOf(whole.model).length);
});

test.each([
  [{ methods: [{ name: "eot", threshold: "fit" }] }],
  [{ methods: ["standard"], prompts: [{ name: "mine", labels: "1", instruction: "Pick one." }] }],
  [{ methods: [{ name: "standard", reading: "cot" }] }],
])("the run's first questions get the run's own prompts and answers, with nothing fitted again: %j", async (given) => {
  const { run, model, setup } = await like(given, { training: questions(60, { prefix: "t" }) });
  const first = run.arms[0].items.filter(({ question }) => !run.questions[question].draw);
  const made = await answer(
    setup,
    first.map(({ question }) => run.questions[question]),
  );
  expect(first).toHaveLength(5);
  expect(promptsOf(model)).toEqual(expect.arrayContaining(promptsOf(made.model)));
  expect(promptsOf(made.model)).toHaveLength(first.reduce((calls, { cost }) => calls + cost.calls, 0));
  expect(made.records.map(({ answer, confidence }) => [answer, confidence])).toEqual(
    first.map((item) => [run.questions[item.question].options[item.answer], item.confidence.toFixed(4)]),
  );
});

test.each([
  [5, "standard"],
  [25, "standard"],
  [25, "sede"],
  [5, "debias"],
])("with %i classes, %s names each text's class, and shows the run's examples with theirs", async (count, method) => {
  const scored = await classQuestions(classRows(count, 2));
  const training = await classQuestions(classRows(count, 3, "Example"));
  const run = await runOf(planOf({ methods: [method], shots: 2 }, { scored, training }), classifier());
  const setup = setupFromRun(run, run.questions, run.arms.length - 1);
  const { records, model } = await answer(setup, scored, { model: classifier() });
  expect(records.map(({ answer }) => answer)).toEqual(classRows(count, 2).map(({ category }) => category));
  for (const prompt of promptsOf(model)) {
    const shown = [...prompt.matchAll(/Example \d+ is about (\w+)\.\n[^]*?Answer: (\w+)/g)];
    expect(shown).toHaveLength(2);
    for (const [, category, label] of shown) expect(prompt).toContain(`\n${label}. ${category}\n`);
  }
});

test("PriDe divides by the run's prior, with one call a row", async () => {
  const { setup } = await like({ methods: ["pride"] });
  setup.recorded.fitted.priors = { 4: [0.4, 0.3, 0.1, 0.2] };
  const { records, model } = await answer(setup, [ROWS[0]], { model: fakeModel({ weigh: () => 1 }) });
  // In proportion to 1/0.4, 1/0.3, 1/0.1 and 1/0.2.
  expect(records).toMatchObject([{ answer: "wrong new0-2", runner_up: "wrong new0-3", confidence: "0.4800" }]);
  expect(promptsOf(model)).toHaveLength(1);
});

test("a row with more options than the run ever showed still gets the run's examples", async () => {
  const { setup } = await like({ methods: ["standard"] });
  const [prompt] = promptsOf((await answer(setup, questions(1, { options: 6 }))).model);
  expect(prompt.match(/^F\. /gm)).toHaveLength(3);
  for (const { stem } of setup.recorded.examples) expect(prompt).toContain(stem);
});

test("a released run file has a confidence for every answer, and each of its methods answers new rows", async () => {
  const run = parseRunFile(JSON.parse(readFileSync("tests/fixtures/run-file-v1.json", "utf8")));
  for (const [index, arm] of run.arms.entries()) {
    expect(Math.min(...arm.items.map((item) => confidenceOf(item).confidence))).toBeGreaterThan(0);
    expect((await answer(setupFromRun(run, run.questions, index), ROWS.slice(0, 2))).summary).toBe(
      "Answered 2 of 2 rows.",
    );
  }
});

const withoutRun = (given) => ({
  experiment: parseExperiment({ datasets: ["rows.jsonl"], ...given }),
  mapping: {},
  recorded: { draws: [], examples: [] },
});

test("without a run, PriDe's fit does not depend on the order of the rows", async () => {
  const setup = withoutRun({ methods: ["pride"] });
  const { records, model } = await answer(setup, ROWS);
  expect(promptsOf(model)).toHaveLength(3 * 4 + 45);
  expect((await answer(setup, ROWS.toReversed())).records).toEqual(records.toReversed());
});

test("unsure, overlong and surplus rows are left blank, each with its reason", async () => {
  const rows = [
    ["sure", "9", "1"],
    ["unsure", "6", "4"],
    ["x".repeat(900), "1", "2"],
    ["surplus", "9", "1"],
  ];
  const made = await answer(
    withoutRun({ methods: ["standard"] }),
    rows.map(([stem, ...options]) => ({ stem, options })),
    {
      model: fakeModel({ weigh: Number, context: 500 }),
      minConfidence: 0.9,
      limit: 3,
    },
  );
  expect(made.records.map((row) => [row.answer, row.runner_up, row.confidence].join())).toEqual([
    "9,1,0.9000",
    ",,0.6000",
    ",,",
    ",,",
  ]);
  expect(made.summary).toBe("Answered 1 of 4 rows. Left blank for a confidence under 0.9: 1 row.");
  expect(made.notes).toEqual([
    "No answer for line 3: Too long for the fake.",
    "No answer for line 4: it is past the limit (--limit).",
  ]);
});

test("stored answers are not used for other settings, or once a server has changed", async () => {
  const [server, store] = [await mockServer(), await newStore()];
  async function ask(given = {}) {
    server.requests.length = 0;
    const setup = withoutRun({ models: [{ name: "big", endpoint: server.url }], methods: ["standard"], ...given });
    const { records } = await answer(setup, ROWS, { store, access: [{ endpoint: server.url }] });
    return {
      asked: server.questions().length,
      right: records.filter(({ answer }) => answer.startsWith("right")).length,
    };
  }
  expect(await ask()).toEqual({ asked: 45, right: 45 });
  // Eight prompts check that the server is the same.
  expect(await ask()).toEqual({ asked: 8, right: 45 });
  expect((await ask({ instruction: "Pick one." })).asked).toBe(8 + 45);
  server.habits.weigh = (text) => (text.startsWith("right") ? 0.5 : 1);
  expect((await ask()).right).toBe(0);
});

test("the best method is the most accurate, and of two that tie the cheaper", async () => {
  const likesFirst = fakeModel({ weigh: (text, position) => (position === 0 ? 3 : text.startsWith("right") ? 2 : 1) });
  const run = await runOf(planOf({ methods: ["standard", "cyclic"], shots: 0 }), likesFirst);
  expect(describeEvidence(rankMethods(run)[0], run)).toBe(
    "In the run it was 100.0% right with 4.0 calls a row, and Standard 25.0% right with 1.0 calls a row. Its verdict against Standard: better.",
  );
  const tied = await runOf(planOf({ methods: ["sede", "standard"], shots: 0 }));
  expect(rankMethods(tied).map(({ label }) => label)).toEqual(["Standard", "SEDE"]);
});
