import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { ENGINES } from "../../src/engines/registry.ts";
import { QuestionIndex } from "../../src/results/question-index.ts";
import { RunAggregator } from "../../src/results/run-aggregator.ts";
import { runModel } from "../../src/runner/runner.ts";
import { Store } from "../../src/storage/store.ts";
import { page, prompts } from "../../src/worker/service/explorer.ts";
import { ENVIRONMENT, fakeModel, optionsIn, planOf, questions } from "../support/runs.ts";

const ALL = { filter: "all", search: "", page: 0 };
const SITE = { base: "http://localhost/", relay: null };

/** Stores a run as the page does. `look` is called after each wave and at the end. */
async function stored(plan, model, { look = async () => {}, withPrompts = false } = {}) {
  const store = await Store.open();
  const context = { store, engines: ENGINES, site: SITE };
  const explorer = { page: page.bind(null, context), prompts: prompts.bind(null, context) };
  const aggregator = new RunAggregator(plan, ENVIRONMENT, []);
  const columns = { run: aggregator.id, arms: plan.arms.map(({ index }) => index) };
  const entered = [];
  const save = async (status) => {
    await store.updateRun(aggregator.record(status), entered.splice(0));
    await look(explorer, columns);
  };
  await store.createRun(aggregator.record("running"), plan.questions);
  await runModel(plan, plan.experiment.models[0].name, model, {
    cache: null,
    withPrompts,
    ...aggregator.hooks((item) => entered.push(item)),
    afterWave: () => save("running"),
  });
  await save("finished");
  return { explorer, columns };
}

test("each filter leaves the questions that it names", async () => {
  // By question: the option that is preferred among all four, and the one in a contest of two. Option 0 is right.
  const likes = { both: [0, 0], fixed: [1, 0], broken: [0, 2], neither: [1, 2], alike: [3, 3], tied: [0, 0] };
  const scored = Object.keys(likes).map((id) => {
    return { id, stem: `Café ${id}`, options: [0, 1, 2, 3].map((option) => `${id} ${option}`), gold: 0, subject: null };
  });
  const weigh = (text, _, prompt) => {
    const [id, option] = text.split(" ");
    if (Number(option) === likes[id][optionsIn(prompt).length === 4 ? 0 : 1]) return 9;
    return id === "tied" ? 1 : 1 + Number(option);
  };
  const plan = planOf({ methods: ["standard", "sede"], shots: 0 }, { scored });
  const { explorer, columns } = await stored(plan, fakeModel({ weigh }));
  const left = async (selection) =>
    (await explorer.page(columns, { ...ALL, ...selection })).rows.map(({ stem }) => stem.slice(5)).sort();

  expect(await left({ filter: "disagree" })).toEqual(["broken", "fixed", "neither"]);
  expect(await left({ filter: "fixed-1" })).toEqual(["fixed"]);
  expect(await left({ filter: "broken-1" })).toEqual(["broken"]);
  expect(await left({ filter: "flagged" })).toEqual(["tied"]);
  expect(await left({ search: " BO  cafe " })).toEqual(["both"]);
  expect(await left({ search: "alike 3", filter: "disagree" })).toEqual([]);
  const { counts } = await explorer.page(columns, { ...ALL, search: "ed" });
  expect(counts).toEqual({ all: 2, disagree: 1, "fixed-1": 1, "broken-1": 0, flagged: 1 });
});

test("a live run adds whole cohorts at the end of the list", async () => {
  const scored = questions(60, { subject: (index) => `subject ${index % 2}` });
  const seen = [];
  const look = async (explorer, columns) => {
    const pages = await Promise.all([0, 1, 2].map((page) => explorer.page(columns, { ...ALL, page })));
    seen.push(pages.slice(0, pages[0].pages).flatMap(({ rows }) => rows));
  };
  await stored(planOf({ methods: ["standard", "eot", "pride"], shots: 0 }, { scored }), fakeModel(), { look });
  const last = seen.at(-1);
  expect([...new Set(seen.map(({ length }) => length))]).toEqual([0, 8, 30, 60]);
  for (const rows of seen) expect(rows).toEqual(last.slice(0, rows.length));
  expect(last.map(({ stem }) => stem).sort()).toEqual(scored.map(({ stem }) => stem).sort());
  expect(last.every(({ marks }) => marks.length === 3)).toBe(true);
});

test("a recorded prompt is shown as it is, and with no template the messages are", async () => {
  const plan = () => planOf({ models: ["no-such-model"], methods: ["standard"], shots: 0 }, { scored: questions(1) });
  const recorded = await stored(plan(), { ...fakeModel(), render: () => "As recorded" }, { withPrompts: true });
  expect(await recorded.explorer.prompts(recorded.columns, 0, 0)).toEqual({
    texts: ["As recorded"],
    problem: null,
  });

  const bare = await stored(plan(), fakeModel());
  const { texts, problem } = await bare.explorer.prompts(bare.columns, 0, 0);
  expect(texts[0]).toMatch(/^\[system\]\nThe following.*\[user\]\nQuestion: Stem of q0\?.*\[assistant\]\nAnswer:$/s);
  expect(problem).toEqual(expect.any(String));
});

test("the suspects come in their own order, and a method that stopped early hides no question", async () => {
  const scored = questions(20).map((question, index) => ({ ...question, gold: index < 2 ? 3 : question.gold }));
  const plan = planOf({ methods: ["standard", "sede"], shots: [0] }, { scored, shuffle: false });
  const weigh = (text) => (text.startsWith("right q1-") ? 27 : text.startsWith("right") ? 12 : 1);
  const { explorer, columns } = await stored(plan, fakeModel({ weigh }));
  const { rows, counts } = await explorer.page(columns, { ...ALL, filter: "suspect" });
  expect(counts.suspect).toBe(2);
  expect(rows.map(({ suspicion }) => /“(.*)”.* (\d+%)/.exec(suspicion).slice(1))).toEqual([
    ["right q1-1", "90%"],
    ["right q0-0", "80%"],
  ]);

  const index = new QuestionIndex(plan.questions, 2, [[0, 1]]);
  const item = { question: 0, gold: 0, answer: 0, outcome: "answered", flags: [] };
  index.add({ column: 0, repeat: 0, position: 0, cohort: 0, item });
  expect(index.page(ALL, 0).rows).toEqual([]);
  index.stopColumn(1);
  expect(index.page(ALL, 0)).toMatchObject({ rows: [{ marks: [{ right: true }, null] }], counts: { disagree: 0 } });
});
