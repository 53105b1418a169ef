import { describe, expect, test } from "vitest";
import { usableRationale } from "../../src/readings/prompts/rationale.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { DATA, HAS_DATA, readPath } from "../support/datasets.ts";
import { fakeModel, planOf, questions, runOf } from "../support/runs.ts";

const QUESTION = { stem: "Train A leaves at noon. When does it arrive?", options: ["one", "two", "three", "four"] };
const shownIn = (run) => run.demonstrationSets[0].examples.map(({ id, rationale }) => [id, rationale]);
const withRationales = (rationales) =>
  questions(rationales.length, { prefix: "t" }).map((question, index) => ({
    ...question,
    rationale: rationales[index],
  }));
const runWith = (reading, training, model?, more = {}) =>
  runOf(planOf({ methods: [{ name: "standard", reading }], shots: 2, limit: 1, ...more }, { training }), model, {
    withPrompts: true,
  });

test.each([
  ["A: Let's think step by step. It takes an hour. The answer is (A).", "It takes an hour."],
  ["60 / 60 = 1\nCorrect answer - A", "60 / 60 = 1"],
  ["x = 250 m. Answer D", "x = 250 m."],
  ["It takes an hour.\nD", "It takes an hour."],
  ["Train A needs an hour, so f(b) = 1.", "Train A needs an hour, so f(b) = 1."],
  ["A train is quick, I think. So the answer is one.", "A train is quick, I think. So the answer is one."],
  ["Option (B) is too late. It takes an hour. The answer is (A).", null],
  ["C is too late, since it takes an hour.", null],
  ["a) is early\nb) is late\nIt takes an hour.", null],
  ["Answer: B", null],
])("the rationale %j is shown as %j", (rationale, shown) => expect(usableRationale(rationale, QUESTION)).toBe(shown));

describe("a set's own rationales", () => {
  const training = withRationales([
    "One.",
    "One.\nTwo.\nThree. Answer: B",
    "Not (C).\nTwo.\nThree.\nFour.",
    undefined,
    "One. Two.",
    "Only.",
  ]);

  test("are shown without their letters, and then the label as the options now stand", async () => {
    const run = await runWith("cot", training.slice(1, 5));
    expect(shownIn(run).sort()).toEqual([
      ["t1", "One.\nTwo.\nThree."],
      ["t4", "One. Two."],
    ]);
    const { gold } = run.demonstrationSets[0].examples.find(({ id }) => id === "t4");
    expect(run.arms[0].items[0].steps[0].prompt).toContain(
      `One. Two.\nGiven all of the above, the answer of the question is: ${"ABCD"[gold]}\n`,
    );
  });

  test("with the most lines, and then sentences, are complex-cot's", async () => {
    expect(shownIn(await runWith("complex-cot", training)).map(([id]) => id)).toEqual(["t1", "t4"]);
  });

  test.skipIf(!HAS_DATA).each([
    ["aqua/dev.json", 100],
    ["mmlu-pro/mmlu_pro_val_data.json", 30],
  ])(
    "of %s are usable in at least %i cases, and none then gives a letter (skipped without ../shared/data)",
    async (path, least) => {
      const usable = (await readPath(`${DATA}/${path}`)).questions.flatMap(
        (question) => usableRationale(question.rationale, question) ?? [],
      );
      expect(usable.length).toBeGreaterThanOrEqual(least);
      expect(usable.filter((text) => /(answer|option|ans)\W*(is\W*)?\b[b-e]\b\W*$/i.test(text))).toEqual([]);
    },
  );
});

describe("for a set with none, the model writes them", () => {
  const numberIn = (prompt) => Number(/Stem of .(\d+)/.exec(prompt.messages.at(-1).content)[1]);
  const rightOn = (isKnown) =>
    fakeModel({
      write: ({ prompt }) => ` Thinking of ${numberIn(prompt)}. The answer is (A).`,
      weigh: (text, _, prompt) => (text.startsWith("right") === isKnown(numberIn(prompt)) ? 5 : 1),
    });

  test("and those that end on the right answer are kept", async () => {
    const run = await runWith(
      "cot",
      questions(16, { prefix: "t" }),
      rightOn((number) => number % 8 === 3),
    );
    expect(shownIn(run).sort()).toEqual([
      ["t11", "Thinking of 11."],
      ["t3", "Thinking of 3."],
    ]);
    expect(run.writtenExamples).toMatchObject([{ kept: 2, wanted: 2 }]);
    expect((await verifyRun(JSON.parse(JSON.stringify(run)))).problems).toEqual([]);
  });

  test("within a budget, and says so if too few come of it", async () => {
    const run = await runWith(
      "cot",
      questions(99, { prefix: "t" }),
      rightOn(() => false),
    );
    expect(run.warnings).toContainEqual(
      expect.stringMatching(/wrote its own: 0 examples from 16 questions tried, so its prompts have 0 and not 2/),
    );
  });

  test("on questions that are not scored, where there is no training file", async () => {
    const run = await runWith(
      "cot",
      null,
      rightOn(() => true),
      { limit: null },
    );
    const scored = run.arms[0].items.map(({ id }) => id);
    expect(shownIn(run).filter(([id]) => !scored.includes(id))).toHaveLength(2);
  });
});

test("nonNumeric prefers examples whose options are not numbers, and says when there are too few", () => {
  const training = questions(20, { prefix: "t" }).map((question, index) => {
    return { ...question, options: index < 3 ? ["oak", "ash", "elm", "yew"] : ["1", "$2.50", "3 km", "Many"] };
  });
  const planFor = (shots) => planOf({ nonNumeric: true, shots }, { training });
  const idsOf = (shots) =>
    planFor(shots)
      .datasets[0].sampler.setFor({ repeat: 0, shots, subject: null })
      .questions.map(({ id }) => id);
  expect([idsOf(3).sort(), planFor(3).notes.filter((note) => note.includes("numeric"))]).toEqual([
    ["t0", "t1", "t2"],
    [],
  ]);
  expect(idsOf(5)).toEqual(expect.arrayContaining(["t0", "t1", "t2"]));
  expect(planFor(5).notes).toContainEqual(expect.stringMatching(/too few examples whose options are not numbers/));
});
