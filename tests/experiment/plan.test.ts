import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { makePlan } from "../../src/experiment/plan.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { resolveMethod } from "../../src/methods/registry.ts";
import { cohortsOf } from "../../src/runner/schedule.ts";
import { holds } from "../support/property.ts";
import { planOf, questions } from "../support/runs.ts";

const ids = (list) => list.map(({ id }) => id);
const sampleOf = (plan) => ids(plan.datasets[0].sample);
const setOf = (plan, key = {}) => plan.datasets[0].sampler.setFor({ repeat: 0, shots: 5, subject: null, ...key });

describe("arms", () => {
  test("are the grid, with the baseline first in each group", () => {
    const { arms } = planOf({ methods: ["sede", "standard"], shots: [0, "options"], options: [2, "+1"], repeats: 2 });
    expect(arms).toHaveLength(16);
    expect(arms.slice(0, 5).map(({ arm }) => [arm.group, arm.method, arm.shots, arm.options, arm.repeat])).toEqual([
      [0, "sede", 0, 2, 0],
      [0, "sede", 0, 2, 1],
      [0, "standard", 0, 2, 0],
      [0, "standard", 0, 2, 1],
      [1, "sede", 4, 2, 0],
    ]);
  });

  test("are labelled with the settings that distinguish them", () => {
    const methods = [{ name: "standard", shots: 0 }, "eot", { name: "eot", threshold: 0.5 }];
    expect(planOf({ methods }).arms.map(({ arm }) => [arm.label, arm.shots])).toEqual([
      ["Standard (shots 0)", 0],
      ["EoT (threshold 0.3)", 5],
      ["EoT (threshold 0.5)", 5],
    ]);
  });

  test("that show no examples omit shots from their label, and are not distinguished by shots", () => {
    const unshown = { name: "standard", reading: "zero-shot-cot", shots: 3 };
    const methods = [{ name: "standard", shots: 2 }, unshown, { name: "eot-prompt", shots: 3 }];
    expect(planOf({ methods }).arms.map(({ arm }) => [arm.label, arm.shots])).toEqual([
      ["Standard (direct, shots 2)", 2],
      ["Standard (zero-shot-cot)", 0],
      ["EoT by prompt", 0],
    ]);
    expect(() => planOf({ methods: [unshown, { ...unshown, shots: 1 }] })).toThrow(/lists standard twice/);
  });

  test("share each question, which is listed once however many ask it", () => {
    const plan = planOf({ options: ["+0", "+1"], repeats: 2, limit: 3 }, { shuffle: false });
    expect(plan.questions.map(({ options }) => options.length)).toEqual([4, 4, 4, 5, 5, 5, 5, 5, 5]);
    expect(plan.arms.reduce((total, { size }) => total + size, 0)).toBe(2 * 2 * 4 * 3);
  });

  test("leave out and count questions that cannot be resized", () => {
    const scored = [...questions(3), ...questions(2, { prefix: "pair", options: 2 })];
    const plan = planOf({ methods: ["standard"], options: ["-1"] }, { scored });
    expect(plan.arms.reduce((total, { size }) => total + size, 0)).toBe(3);
    expect(plan.notes).toEqual([expect.stringMatching(/^set: 2 questions left out/)]);
    expect(() => planOf({ options: ["-3"] })).toThrow(/No question is left to ask/);
  });
});

describe("the sample", () => {
  test.each([[questions(30, { prefix: "t" })], [null]])(
    "keeps its first questions when the limit or the grid grows",
    (training) => {
      const data = { scored: questions(100), training };
      const small = planOf({ methods: ["standard"], limit: 10 }, data);
      const large = planOf({ limit: 50, repeats: 3, shots: [5, 8] }, data);
      expect(sampleOf(large).slice(0, 10)).toEqual(sampleOf(small));
      expect(setOf(large).resizeTo(3)).toEqual(setOf(small).resizeTo(3));
      expect(sampleOf(planOf({ limit: 10, seed: 2 }, data))).not.toEqual(sampleOf(small));
    },
  );

  test("goes in cohorts that start small, and have one subject each", () => {
    expect(cohortsOf(questions(200)).map((cohort) => cohort.length)).toEqual([8, 32, 32, 32, 32, 32, 32]);
    expect(cohortsOf(questions(5, { subject: (index) => "ab"[index % 2] }))).toEqual([
      [0, 2, 4],
      [1, 3],
    ]);
  });
});

describe("examples", () => {
  test("are cut or padded with their right answer, nested, and spread evenly over the positions", () =>
    holds(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 2, max: 20 }), fc.integer(), (shots, count, seed) => {
      const set = setOf(planOf({ shots, seed, limit: 1 }), { shots });
      const cuts = set.resizeTo(count);
      expect(new Set(ids(cuts)).size).toBe(shots);
      for (const [index, { id, options, gold }] of cuts.entries()) {
        expect(new Set(options).size).toBe(count);
        expect(options[gold]).toMatch(`right ${id}-`);
        expect(set.resizeTo(count + 1)[index].options).toEqual(expect.arrayContaining(options));
      }
      const perPosition = Array.from(
        { length: count },
        (_, position) => cuts.filter(({ gold }) => gold === position).length,
      );
      expect(Math.max(...perPosition) - Math.min(...perPosition)).toBeLessThanOrEqual(1);
    }));

  test.each([[questions(30, { prefix: "t" })], [null]])("differ from repeat to repeat", (training) => {
    const plan = planOf({ repeats: 2 }, { scored: questions(100), training });
    expect(ids(setOf(plan, { repeat: 1 }).questions)).not.toEqual(ids(setOf(plan).questions));
  });

  test("held out of the file are never scored, in any repeat", () =>
    holds(fc.integer({ min: 1, max: 60 }), fc.nat(8), fc.integer({ min: 1, max: 4 }), (size, shots, repeats) => {
      const plan = planOf({ shots, repeats, questionsPerDraw: null }, { scored: questions(size), training: null });
      const used = plan.arms.flatMap(({ arm }) => ids(setOf(plan, { repeat: arm.repeat, shots: arm.shots }).questions));
      expect([...new Set(used), ...sampleOf(plan)].sort()).toEqual(ids(questions(size)).sort());
    }));

  test("skip a training question that is a scored one under another id", () => {
    const copies = questions(20).map((question) => ({
      ...question,
      id: `copy-${question.id}`,
      options: question.options.toReversed(),
    }));
    const plan = planOf({}, { training: [...copies, ...questions(5, { prefix: "t" })] });
    expect(ids(setOf(plan).questions).sort()).toEqual(["t0", "t1", "t2", "t3", "t4"]);
  });

  test("are held out, with a note, when their file is the scored one", () => {
    const plan = planOf({}, { training: questions(20) });
    expect(sampleOf(plan)).toHaveLength(15);
    expect(plan.notes).toEqual([expect.stringMatching(/5 questions held out/)]);
  });

  test("are fewer, with a note, when the file is too small", () => {
    const plan = planOf({}, { scored: questions(4), training: null });
    expect([plan.arms[0].arm.shots, sampleOf(plan).length]).toEqual([2, 2]);
    expect(plan.notes).toContain("set: it can spare only 2 examples, not 5.");
  });

  test("come by subject where the training file has enough of it", () => {
    const plan = planOf(
      {},
      { training: questions(12, { prefix: "t", subject: (index) => (index < 10 ? "ab"[index % 2] : "c") }) },
    );
    expect(setOf(plan, { subject: "b" }).questions.map(({ subject }) => subject)).toEqual(Array(5).fill("b"));
    expect(setOf(plan, { subject: "c" })).toBe(setOf(plan));
  });
});

test("a question whose option refers to others is flagged, or skipped where the experiment says", () => {
  const scored = questions(4).map((question, index) =>
    index === 2 ? { ...question, options: ["x", "y", "All of the above"] } : question,
  );
  const planWith = (skipReferring) =>
    makePlan(
      parseExperiment({ datasets: ["set"], shots: 0 }),
      [{ name: "set", questions: scored, training: null, shuffle: false, skipReferring }],
      resolveMethod,
    );
  expect(planWith(false).questions.filter(({ refersToOthers }) => refersToOthers)).toMatchObject([{ id: "q2" }]);
  expect(
    planWith(true)
      .questions.map(({ id }) => id)
      .sort(),
  ).toEqual(["q0", "q1", "q3"]);
  expect(planWith(true).notes).toEqual([expect.stringMatching(/1 question .* left out/)]);
});
