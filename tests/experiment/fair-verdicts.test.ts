// Checks that verdicts reflect the methods alone, in runs where something else could decide them.
import { describe, expect, test } from "vitest";
import { groupBy, range, sum } from "../../src/core/lists.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { armsCsv } from "../../src/exports/csv-tables.ts";
import { resolveMethod } from "../../src/methods/registry.ts";
import { paperTables } from "../../src/presets/paper-tables.ts";
import { presetNamed } from "../../src/presets/registry.ts";
import { compareRuns } from "../../src/results/compare/compare-runs.ts";
import { QuestionIndex } from "../../src/results/question-index.ts";
import { createReport } from "../../src/results/report/report.ts";
import { stepPrompts } from "../../src/results/step-prompts.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { evaluate } from "../../src/session/evaluate.ts";
import { fakeModel, optionsIn, questions, textOf } from "../support/runs.ts";

const DEMOS = questions(60, { prefix: "t" });
const TWO = ["standard", "sede"];
const run = (given) => evaluate({ model: fakeModel(), questions: questions(40), demos: DEMOS, methods: TWO, ...given });
const promptsOf = ({ arms }) =>
  arms.flatMap(({ items }) => items.flatMap(({ steps }) => steps.map(({ prompt }) => prompt)));
const findingsOf = (file) => createReport(file)[0].findings.join("\n");
const numberIn = (prompt) => Number([...textOf(prompt).matchAll(/Stem of q(\d+)/g)].at(-1)[1]);
const problemsOf = async (file) => (await verifyRun(JSON.parse(JSON.stringify(file)))).problems;

/** `change` may replace the model's reply. */
function changing(model, change) {
  return {
    ...model,
    async *answer(requests) {
      for await (const [index, reply] of model.answer(requests))
        yield [index, change(reply, requests[index].prompt) ?? reply];
    },
  };
}

describe('an option like "all of the above"', () => {
  const referring = (question) => ({ ...question, options: ["x", "y", "z", "All of the above"], gold: 3 });
  const some = (list) => list.map((question, index) => (index % 4 === 3 ? referring(question) : question));
  // The model is always right, and "all of the above" is right only while the other three options precede it.
  const model = fakeModel({
    weigh: (text, position) =>
      /^right/.test(text) || (/^All/.test(text) && position === 3) ? 50 : /^All/.test(text) ? 0.1 : 1,
  });

  test("is left out of every arm, and counted, when one method moves options", async () => {
    const file = await run({ model, questions: some(questions(40)) });
    expect(file.arms.map(({ size, accuracy }) => [size, accuracy])).toEqual([
      [30, 1],
      [30, 1],
    ]);
    expect(file.warnings.join()).toMatch(/10 questions with an option like .* left out/);
  });

  test("stays where nothing moves, and in the papers' presets", async () => {
    expect((await run({ questions: some(questions(40)), methods: ["standard"] })).arms[0].size).toBe(40);
    for (const name of ["eot-table-2", "sede-figure-1"]) {
      const { datasets, questionsPerDraw } = parseExperiment(presetNamed(name).experiment("laptop"));
      expect([datasets[0].skipReferring, questionsPerDraw]).toEqual([false, null]);
    }
  });

  test.each([some(DEMOS), undefined].map((demos) => [demos]))(
    "is never in an example, nor added to a question (%#)",
    async (demos) => {
      const given = { questions: some(questions(60)), demos, options: [12], withPrompts: true, repeats: 2 };
      expect(promptsOf(await run({ ...given, methods: ["standard"] })).join()).not.toMatch(/All of the above/);
    },
  );
});

describe("questions that one side never saw", () => {
  const isLong = (prompt) => optionsIn(prompt).length > 2 && numberIn(prompt) < 12;
  const wrong = fakeModel({ weigh: (text, _, prompt) => (/^right/.test(text) === isLong(prompt) ? 0.1 : 1) });

  test.each([
    ["too long", changing(fakeModel(), (_, prompt) => (isLong(prompt) ? { kind: "too-long", message: "" } : null))],
    ["corrupt", changing(wrong, (reply, prompt) => ({ ...reply, unreliable: isLong(prompt) }))],
  ])("do not affect the verdict, and are reported separately: %s", async (_, model) => {
    const file = await run({ model });
    expect(file.rows.map(({ accuracy }) => accuracy)).toEqual([0.7, 1]);
    expect(file.comparisons).toMatchObject([{ questions: 28, difference: 0, verdict: "too close to call" }]);
    expect(findingsOf(file)).toMatch(/SEDE could take 12 questions that Standard could not/);
    const index = new QuestionIndex(file.questions, 2, [[0, 1]]);
    for (const [column, { items }] of file.arms.entries())
      for (const [position, item] of items.entries()) index.add({ column, repeat: 0, position, cohort: 0, item });
    expect(index.page({ filter: "all", search: "", page: 0 }, 0).counts["fixed-1"]).toBe(0);
    expect(await problemsOf(file)).toEqual([]);
  });

  test("are reported even if the baseline saw no question", async () => {
    const model = changing(fakeModel(), (_, prompt) =>
      optionsIn(prompt).length > 2 ? { kind: "too-long", message: "" } : null,
    );
    expect(findingsOf(await run({ model }))).toMatch(/SEDE could take 40 questions/);
  });

  test("do not make a model behind a content filter worse", async () => {
    const model = changing(fakeModel(), (_, prompt) => (isLong(prompt) ? { kind: "refused", message: "" } : null));
    const { findings } = compareRuns(await run({ methods: ["standard"] }), await run({ methods: ["standard"], model }));
    expect(findings).toEqual([expect.stringMatching(/too close to call/), expect.stringMatching(/in A could take 12/)]);
  });
});

describe("replies that cannot be read", () => {
  /** Under the text reading, the model gives unparsable replies to the first questions and wrong ones to the next. */
  const written = (mumbles, errs) => {
    const write = ({ prompt }) => {
      const [label] = optionsIn(prompt).find(([, text]) => /^right/.test(text) === numberIn(prompt) >= mumbles + errs);
      return numberIn(prompt) < mumbles ? "Hmm" : ` ${label}`;
    };
    return run({ model: fakeModel({ write }), shots: 0, methods: [{ name: "standard", reading: "text" }, "standard"] });
  };

  test("count as wrong, but prevent a verdict that they alone could explain", async () => {
    const file = await written(12, 2);
    expect(file.rows[0].accuracy).toBe(26 / 40);
    expect(file.comparisons).toMatchObject([{ questions: 40, fixed: 14, verdict: "too close to call" }]);
    expect(file.comparisons[0].interval[0]).toBeLessThanOrEqual(0);
    expect(findingsOf(file)).toMatch(/could not be read, in 12 questions, could account/);
  });

  test("prevent a verdict that they could reverse, if the other side is also wrong on those questions", async () => {
    const mumbling = await run({
      model: fakeModel({
        write: ({ prompt }) =>
          numberIn(prompt) < 12
            ? "Hmm"
            : ` ${optionsIn(prompt).find(([, text]) => /^right/.test(text) === numberIn(prompt) >= 20)[0]}`,
        weigh: (text, _, prompt) => (/^right/.test(text) === numberIn(prompt) < 12 ? 0.1 : 1),
      }),
      shots: 0,
      methods: [{ name: "standard", reading: "text" }, "standard"],
    });
    expect(mumbling.comparisons).toMatchObject([{ fixed: 8, broken: 0, unreadable: 12, verdict: "too close to call" }]);
  });

  test("allow a verdict that holds without them", async () => {
    expect((await written(2, 12)).comparisons).toMatchObject([
      { verdict: "better", p: expect.closeTo(2 / 2 ** 12, 9) },
    ]);
  });
});

test("examples that use up their source count as one draw", async () => {
  const given = { questions: questions(60) };
  expect((await run(given)).comparisons[0].draws).toBe(3);
  expect((await run({ ...given, demos: DEMOS.slice(0, 5) })).comparisons[0].draws).toBe(1);
});

test("a repeated question counts once, however it is numbered or its options are ordered", async () => {
  const copies = range(5).flatMap((copy) =>
    questions(12).map(({ stem, options, gold }) =>
      copy % 2 ? { stem: `${copy}. ${stem}`, options: options.toReversed(), gold: 3 - gold } : { stem, options, gold },
    ),
  );
  const file = await run({ questions: copies });
  expect(file.comparisons[0].questions).toBe(12);
  expect(file.warnings.join()).toMatch(/48 rows left out: a repeated question counts once/);
});

test("always saying A scores about chance where the right answer is first in 99 rows of 100", async () => {
  const all = questions(400);
  const model = fakeModel({ weigh: (_, position) => (position === 0 ? 50 : 1) });
  const file = await run({
    model,
    questions: [...all.filter(({ gold }) => gold === 0).slice(1), all[1]],
    methods: ["standard"],
  });
  expect(file.rows[0].accuracy).toBeLessThan(0.4);
});

describe("an example", () => {
  const scored = questions(6);
  const showsAnswerOf = async (demos) => {
    const file = await run({ questions: scored, demos, shots: demos.length, methods: ["standard"] });
    return file.demonstrations.map(({ id }) => id).filter((id) => id.startsWith("q"));
  };

  test.each([
    [
      "punctuation",
      (one) => ({ ...one, stem: one.stem.replace("?", " ..."), options: one.options.map((text) => `${text}.`) }),
    ],
    ["a leading number", (one) => ({ ...one, stem: `17. ${one.stem}` })],
    ["one wrong option", (one) => ({ ...one, options: one.options.with((one.gold + 1) % 4, "other") })],
  ])("is never a scored question that differs only in %s", async (_, vary) => {
    expect(await showsAnswerOf([...scored.map(vary), ...DEMOS.slice(0, 3)])).toEqual([]);
  });

  test("that is held out takes its near copies out of the sample", async () => {
    const twins = questions(10).flatMap((one) => [
      one,
      { ...one, id: `${one.id}b`, options: one.options.with((one.gold + 1) % 4, "other") },
    ]);
    const file = await run({ questions: twins, demos: undefined, shots: 3 });
    const shown = file.demonstrations.map(({ stem }) => stem);
    expect(file.questions.filter(({ stem }) => shown.includes(stem))).toEqual([]);
  });

  test("may share only its stem with a scored question", async () => {
    const general = (list) => list.map((one) => ({ ...one, stem: "Which is true?" }));
    const file = await run({ questions: general(scored), demos: general(DEMOS) });
    expect([file.arms[0].shots, file.arms[0].size]).toEqual([5, 6]);
  });
});

describe("examples", () => {
  const examplesOf = ({ arms }) =>
    arms[0].items.map(({ steps }) => steps[0].prompt.slice(0, steps[0].prompt.lastIndexOf("Question:")));
  const sizesOf = (file) => [...groupBy(examplesOf(file), String).values()].map(({ length }) => length);
  const given = { questions: questions(70), withPrompts: true, methods: ["standard"] };

  test("are drawn anew every 20 questions, and a longer run starts as a shorter one does", async () => {
    const file = await run(given);
    expect(sizesOf(file)).toEqual([20, 20, 20, 10]);
    expect(examplesOf(await run({ ...given, limit: 30 }))).toEqual(examplesOf(file).slice(0, 30));
  });

  test("are drawn once if the experiment says so, and that is the first draw", async () => {
    const once = await run({ ...given, questionsPerDraw: null });
    expect(sizesOf(once)).toEqual([70]);
    expect(examplesOf(once)[0]).toBe(examplesOf(await run(given))[0]);
  });

  test("that are held out take a tenth of the file, and none is scored", async () => {
    const file = await run({ ...given, questions: questions(200), demos: undefined });
    expect(sizesOf(file)).toEqual(Array(9).fill(20));
    const scored = new Set(file.questions.map(({ id }) => id));
    expect(file.demonstrations.filter(({ id }) => scored.has(id))).toEqual([]);
  });

  test("of each draw are in the run file, so that every prompt can be written out again", async () => {
    const file = await run({
      ...given,
      methods: TWO,
      questions: questions(50, { subject: (index) => "ab"[index % 2] }),
    });
    for (const item of file.arms[1].items) {
      const prompts = await stepPrompts(file, 1, file.questions[item.question], item, textOf, resolveMethod);
      expect(prompts).toEqual(item.steps.map(({ prompt }) => prompt));
    }
  });
});

describe("equal budgets", () => {
  const callsOf = async (methods) => (await run({ methods, limit: 1 })).rows.map(({ cost }) => cost.calls);

  test("DEBIAS makes as many calls as the run's SEDE, unless it is told otherwise", async () => {
    expect(await callsOf([{ name: "sede", contestSize: 4 }, "debias"])).toEqual([1, 1]);
    expect(
      await callsOf([
        { name: "sede", contestSize: 4 },
        { name: "debias", contestSize: 3 },
      ]),
    ).toEqual([1, 2]);
    expect(await callsOf(["debias"])).toEqual([3]);
  });

  test("PriDe is refused where its prior would rest on labels that a server left out", async () => {
    const model = fakeModel({ extra: { unlisted: [3] } });
    await expect(run({ model, methods: ["standard", "pride"] })).rejects.toThrow(/PriDe cannot run.*left labels out/);
  });
});

test("EoT's Table 1 shuffles the original column like the others, and gives each change an interval", async () => {
  // The model knows the answer only in the file's order, so reordering costs most questions and extra options cost
  // none.
  const weigh = (text, position) => (/^right/.test(text) ? (text.endsWith(`-${position}`) ? 50 : 0.1) : 1);
  const file = await run({ model: fakeModel({ weigh }), methods: ["standard"], options: ["+0", "+1"] });
  expect(file.rows[0].accuracy).toBeLessThan(0.5);
  const [table] = paperTables({ ...file, experiment: { ...file.experiment, preset: "eot-table-1" } });
  expect(table.rows[0][2]).toMatch(/^[\d.]+ \(\S+: -[\d.]+ to \+[\d.]+\)$/);
});

test("an interval excludes zero exactly when there is a verdict", async () => {
  for (const [fixed, broken] of [
    [5, 0],
    [6, 0],
    [7, 0],
    [8, 0],
    [9, 1],
    [10, 2],
    [12, 3],
    [2, 11],
    [1, 12],
  ]) {
    const weigh = (text, _, prompt) => {
      const [number, isContest] = [numberIn(prompt), optionsIn(prompt).length === 2];
      const knows = number < fixed ? isContest : number >= fixed + broken || !isContest;
      return /^right/.test(text) ? (knows ? 50 : 0.1) : 1;
    };
    const { comparisons } = await run({ model: fakeModel({ weigh }), shots: 0, methods: [...TWO, "debias", "cyclic"] });
    const [{ interval, verdict }] = comparisons;
    expect([interval[0] > 0, interval[1] < 0], `${fixed} / ${broken}`).toEqual([
      verdict === "better",
      verdict === "worse",
    ]);
  }
});

describe("costs", () => {
  const shown = async (file) => [
    createReport(file)[0].details[0].columns,
    (await armsCsv(file).text()).trim().split("\n")[1],
  ];

  test("that depend on which other methods ran are shown only for a timed run", async () => {
    const [columns, line] = await shown(await run({ limit: 2 }));
    expect(columns).toEqual(["Method", "Calls", "Prompt tokens", "Generated"]);
    expect(line.trim()).toMatch(/,,,default$/);
    expect((await shown(await run({ limit: 2, timed: true })))[0]).toContain("Seconds");
  });

  test("count PriDe's fitting once", async () => {
    const file = await run({ methods: ["pride"] });
    // Two questions are rotated four times, and 38 are asked once.
    expect([file.cost.calls, sum(file.arms.map(({ cost }) => cost.calls))]).toEqual([46, 46]);
    expect(createReport(file)[0].notes.join()).not.toMatch(/beyond its cost/);
    expect(await problemsOf(file)).toEqual([]);
  });
});
