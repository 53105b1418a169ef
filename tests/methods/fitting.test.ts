import { describe, expect, test } from "vitest";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { fakeModel, optionsIn, planOf, questions, runOf, textOf } from "../support/runs.ts";

const FIT = { name: "eot", threshold: "fit" };
const ids = (items) => items.map(({ id }) => id);
const asJson = (run) => JSON.parse(JSON.stringify(run));

/** Among four options a wrong one leads by 0.22: .45 .23 .17 .15. Among fewer, the right one leads by far. */
const misledByFour = () =>
  fakeModel({
    weigh(text, _, prompt) {
      const wrong = optionsIn(prompt).flatMap(([, option]) => (option.startsWith("wrong") ? option : []));
      if (wrong.length < 3) return text.startsWith("right") ? 90 : 1 + wrong.indexOf(text);
      return text.startsWith("right") ? 23 : [45, 17, 15][wrong.indexOf(text)];
    },
  });

describe("fitting EoT's threshold", () => {
  const data = { scored: questions(20), training: questions(60, { prefix: "t" }) };

  test("tries every threshold on one chain a question, and takes the smallest of the best", async () => {
    const model = misledByFour();
    const run = await runOf(planOf({ methods: [FIT] }, data), model, { cache: null });
    const [{ fitted, fitting, items, accuracy }] = run.arms;

    expect(fitted.curve.map(({ threshold }) => threshold)).toEqual(
      Array.from({ length: 18 }, (_, step) => expect.closeTo(0.05 * step, 12)),
    );
    expect(fitted.curve.map(({ accuracy }) => accuracy)).toEqual([...Array(5).fill(0), ...Array(13).fill(1)]);
    expect(fitted).toMatchObject({ threshold: 0.25, questions: 30, cost: { calls: 90 } });
    for (const { steps } of fitting) expect(steps.map(({ shown }) => shown.length)).toEqual([4, 3, 2]);
    expect(
      model.waves.flat().filter(({ prompt }) => prompt.messages.at(-1).content.includes("Stem of t")),
    ).toHaveLength(90);
    expect([accuracy, items[0].trace.rounds[0].need]).toEqual([1, 0.25]);
    expect(await verifyRun(asJson(run))).toMatchObject({ items: 20, problems: [] });
  });

  test("settles on 0 where excluding changes nothing", async () => {
    expect((await runOf(planOf({ methods: [FIT] }, data))).arms[0].fitted.threshold).toBe(0);
  });

  test.each([
    ["a training file", questions(60, { prefix: "t" }), null, 100],
    [
      "a training file that is all examples, and copies of scored questions",
      [...questions(10, { prefix: "t" }), ...questions(40)],
      null,
      70 + 1,
    ],
    ["no training file, and a limit", null, 40, 40],
    ["no training file", null, null, 60],
  ])("uses no scored question and no example, with %s", async (_, training, limit, scoredAtLeast) => {
    const run = await runOf(
      planOf({ methods: ["standard", FIT], limit, repeats: 2 }, { scored: questions(100), training }),
    );
    const others = new Set([...run.arms.flatMap(({ items }) => ids(items)), ...ids(run.demonstrations)]);
    for (const { fitting, items } of run.arms.slice(2)) {
      expect(fitting).toHaveLength(30);
      expect(ids(fitting).filter((id) => others.has(id))).toEqual([]);
      expect(ids(items)).toEqual(ids(run.arms[0].items));
      expect(items.length).toBeGreaterThanOrEqual(scoredAtLeast - 1);
    }
  });

  test("shows no question as its own example, where its subject is not among the scored ones", async () => {
    const scored = questions(20, { subject: () => "art" });
    const training = questions(40, { prefix: "t", subject: (index) => (index < 20 ? "art" : "law") });
    const run = await runOf(planOf({ methods: [FIT], limit: 2 }, { scored, training }));
    expect(run.demonstrations).toHaveLength(10);
    expect(run.arms[0].fitting).toHaveLength(30);
    expect(ids(run.arms[0].fitting).filter((id) => ids(run.demonstrations).includes(id))).toEqual([]);
  });

  test("keeps its questions when a repeat is added, except those that become examples", () => {
    const training = questions(500, { prefix: "t" });
    const [once, twice] = [1, 2].map((repeats) => planOf({ methods: [FIT], repeats }, { training }).datasets[0]);
    const taken = ids(twice.sampler.questionsFor({ repeat: 1, shots: 5, subject: null }));
    const kept = ids(once.spare).filter((id) => !taken.includes(id));
    expect(ids(twice.spare).slice(0, kept.length)).toEqual(kept);
  });

  test("verifies when both files supply questions with the same ids", async () => {
    const numbered = (list) => list.map((question, index) => ({ ...question, id: String(index) }));
    const files = { scored: numbered(questions(10)), training: numbered(questions(10, { prefix: "t" })) };
    const run = asJson(await runOf(planOf({ methods: [FIT], shots: 0 }, files)));
    expect(run.arms[0].fitting).toHaveLength(15);
    expect((await verifyRun(run)).problems).toEqual([]);
    run.arms[0].fitting.push(run.arms[0].fitting[0]);
    expect((await verifyRun(run)).problems.join("\n")).toMatch(/it is there twice/);
  });

  test("is refused where no spare question can have the option count, so that it cannot lose by default", () => {
    const training = questions(60, { prefix: "t", options: 2 });
    expect(() => planOf({ methods: [FIT], options: ["-1"] }, { training })).toThrow(/for fitting that can have -1/);
  });

  test("takes 5% of a large set, says when a small one has too few, and refuses one with none", () => {
    const planWith = (scored, training) => planOf({ methods: [FIT], shots: 0 }, { scored, training });
    expect(planWith(questions(1000), questions(200, { prefix: "t" })).arms[0].studied).toHaveLength(50);
    expect(planWith(questions(10), null).notes.join(" ")).toMatch(
      /5 questions held out for fitting.*only 5 questions for fitting, not 30/,
    );
    expect(() => planWith(questions(1), null)).toThrow(/no labelled question to spare/);
  });

  test.each([
    [(arm) => (arm.fitted.threshold = 0.5), /fitted.threshold is 0.5, but should be 0.25/],
    [(arm) => (arm.fitting[0] = arm.items[0]), /it is scored, and so cannot be fitted on/],
  ])("an edit of what was fitted is caught (%#)", async (edit, message) => {
    const run = asJson(await runOf(planOf({ methods: [FIT] }, data), misledByFour()));
    edit(run.arms[0]);
    expect((await verifyRun(run)).problems.join("\n")).toMatch(message);
  });
});

describe("a model with a known position bias", () => {
  const PRIOR = [0.5, 0.25, 0.15, 0.1];
  /** An option's score regardless of position: right options mostly score higher. */
  const merit = (text) => {
    const noise = [...text].reduce((hash, character) => (hash * 131 + character.charCodeAt(0) * 7919) % 1009, 7) / 1009;
    return Math.exp(noise + (text.startsWith("right") ? 0.8 : 0));
  };
  const biased = () => fakeModel({ weigh: (text, position) => merit(text) * PRIOR[position] });

  test("gives PriDe that prior, from 5% of the questions, and then one call is as good as all rotations", async () => {
    const run = await runOf(planOf({ methods: ["pride"], shots: 0 }, { scored: questions(200) }), biased());
    const [{ fitted, items }] = run.arms;
    expect(fitted.priors).toEqual({ 4: PRIOR.map((share) => expect.closeTo(share, 9)) });
    expect(items.map(({ steps }) => steps.length)).toEqual([...Array(10).fill(4), ...Array(190).fill(1)]);
    for (const { answer, question } of items.slice(10)) {
      const merits = run.questions[question].options.map(merit);
      expect(merits[answer]).toBe(Math.max(...merits));
    }
    expect((await verifyRun(asJson(run))).problems).toEqual([]);
  });

  test("has a prior for each option count, which no right answer goes into", async () => {
    const scored = [...questions(30), ...questions(1, { prefix: "pair", options: 2 })].map((question) => ({
      ...question,
      gold: null,
    }));
    const { priors } = (await runOf(planOf({ methods: ["pride"], shots: 0 }, { scored }), biased())).arms[0].fitted;
    expect(priors[2]).toEqual([expect.closeTo(2 / 3, 9), expect.closeTo(1 / 3, 9)]);
  });

  test("has a lower RStd under cyclic, debias and pride", async () => {
    const methods = ["standard", "cyclic", "debias", "pride"];
    const { rows } = await runOf(planOf({ methods, shots: 0 }, { scored: questions(400) }), biased());
    const [standard, ...others] = rows.map(({ details }) => details.rstd);
    console.log(`RStd under ${methods}: ${[standard, ...others].map((rstd) => rstd.toFixed(3))}`);
    expect(standard).toBeGreaterThan(0.3);
    for (const rstd of others) expect(rstd).toBeLessThan(standard / 3);
  });
});

test("a fitted method's requests still go out in waves", async () => {
  const model = misledByFour();
  await runOf(planOf({ methods: [FIT], limit: 8 }, { training: questions(60, { prefix: "t" }) }), model);
  expect(model.waves.map((wave) => [wave.length, /Stem of t\d+\?[^?]*$/.test(textOf(wave[0].prompt))])).toEqual([
    [30, true],
    [30, true],
    [30, true],
    [8, false],
    [8, false],
  ]);
});
