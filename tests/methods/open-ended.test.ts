import { describe, expect, test } from "vitest";
import { isSameAnswer } from "../../src/core/open-answer.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { fakeModel, planOf, questions, runOf, textOf } from "../support/runs.ts";

const open = (id, goldText) => ({
  id,
  stem: `How many in ${id}?`,
  options: [],
  gold: null,
  goldText,
  subject: null,
  rationale: `Count ${id}.`,
});
const DATA = { scored: [open("q", "1200")], training: [open("t", "7")] };
const SAMPLED = ["5", "$1200.00", "5.", "9 apples", "5", "1,200"];

/**
 * Each sampled chain ends on one of the given answers. The model prefers the option 1200, and finally picks the first
 * candidate.
 */
const model = (sampled = SAMPLED) =>
  fakeModel({
    weigh: (text) => ({ 5: 3, "$1200.00": 4 })[text] ?? 1,
    write({ prompt, temperature, seed }) {
      const led = /leads to (.*)\nGiven all/.exec(prompt.prefill)?.[1];
      if (led) return ` ${led}\nAnything else?`;
      const first = /Candidate: (.*)/.exec(textOf(prompt))?.[1];
      return ` It leads to ${first ?? (temperature > 0 ? sampled[JSON.parse(seed).at(-1)] : "8")}`;
    },
  });

describe("eot-open", () => {
  const plan = () => planOf({ methods: [{ name: "eot-open", samples: 6 }], shots: 1 }, DATA);

  test("runs beside one greedy chain and the majority of the same samples", async () => {
    const fake = model();
    const run = await runOf(plan(), fake);
    expect(run.arms.map(({ method, accuracy, items }) => [method, items[0].answerText, accuracy])).toEqual([
      ["greedy", "8", 0],
      ["majority", "5", 0],
      ["eot-open", "$1200.00", 1],
    ]);
    expect(fake.waves.flat().filter(({ temperature }) => temperature === 0.8)).toHaveLength(6);
    expect(run.rows[2].details.secondMark).toBe(1);
    expect((await verifyRun(JSON.parse(JSON.stringify(run)))).problems).toEqual([]);
  });

  test("merges equal answers into options, and shows the survivors' reasoning at the end", async () => {
    const [{ trace, steps }] = (await runOf(plan(), model(), { withPrompts: true })).arms[2].items;
    expect(trace.candidates.toSorted()).toEqual(["$1200.00", "5", "9 apples"]);
    expect(steps[0].prompt).toMatch(
      /^The following are questions. You should reason[^]*How many in t\?\nLet's think step by step: Count t.\nGiven all.*: 7\nQuestion: How many in q\?$/,
    );
    expect(steps.filter(({ kind }) => kind === "ask").map(({ shown }) => shown.length)).toEqual([3, 2]);
    expect(steps.at(-2).prompt).toMatch(
      /Candidate: \$1200.00\nIts reasoning: It leads to \$1200.00\n\nCandidate: 5\nIts reasoning: It leads to 5$/,
    );
  });

  test("asks nothing more where all samples agree, and guesses nothing where none has an answer", async () => {
    const agreed = await runOf(plan(), model(Array(6).fill("3")));
    expect(agreed.arms[2].items).toMatchObject([{ answerText: "3", cost: { calls: 12 } }]);
    expect(agreed.rows[2].details.secondMark).toBe(0);
    expect((await runOf(plan(), fakeModel({ write: () => " ..." }))).arms[2]).toMatchObject({
      accuracy: 0,
      outcomes: { unparsed: 1 },
    });
  });

  test("an edited answer is caught", async () => {
    const run = JSON.parse(JSON.stringify(await runOf(plan(), model())));
    run.arms[0].items[0].answerText = "1200";
    expect((await verifyRun(run)).problems[0]).toMatch(/answerText is "1200", but should be "8"/);
  });
});

test("a method and a set of different kinds are refused", () => {
  expect(() => planOf({ methods: ["sede"] }, DATA)).toThrow(
    /open-ended questions, and sede chooses among options. Use eot-open/,
  );
  expect(() => planOf({ methods: ["eot-open"] })).toThrow(/multiple-choice questions, and eot-open is for open-ended/);
  expect(() => planOf({ methods: ["greedy"] }, { ...DATA, training: questions(3) })).toThrow(/must be of one kind/);
});

test.each([
  ["1,200", "$1200.00", true],
  ["**18** dollars.", "18", true],
  ["\\boxed{\\frac{1}{2}}", "0.5", true],
  ["3 + 4 = 7", "7", true],
  ["She makes $18 every day", "18", true],
  ["-3", "−3", true],
  ["The Nile.", "nile", true],
  ["-3", "3", false],
  ["3 million", "3", false],
  ["2x", "2", false],
  ["5m", "5", true],
  ["1,2", "12", false],
  ["Apollo 11", "Gemini 11", false],
  ["9007199254740993", "9007199254740992", false],
  ["either 3 or 4", "4", false],
])("%j and %j are the same answer: %s", (one, other, same) => expect(isSameAnswer(one, other)).toBe(same));

test("a set with fewer worked solutions than shots shows the other answers without reasoning, and the model writes none", async () => {
  const training = [open("t", "7"), open("u", "8"), { ...open("v", "9"), rationale: undefined }];
  const run = await runOf(planOf({ methods: ["greedy"], shots: 3 }, { ...DATA, training }), model());
  expect(run.writtenExamples).toEqual([]);
  expect(run.demonstrationSets[0].examples.map(({ rationale }) => rationale).sort()).toEqual([
    "",
    "Count t.",
    "Count u.",
  ]);
});

test.each([
  ["\\sqrt{2}", "2", false],
  ["2\\pi", "2", false],
  ["$\\sqrt{2}$", "√2", true],
  ["2\\pi", "2π", true],
])("a root or π is part of the value: %s and %s", (one, other, same) => expect(isSameAnswer(one, other)).toBe(same));
