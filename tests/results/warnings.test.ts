import { expect, test } from "vitest";
import { fakeModel, planOf, questions, runOf, textOf } from "../support/runs.ts";

const knows = (text) => (text.startsWith("right") ? 80 : 1);

async function warningsWith(model, experiment = {}, scored = questions(40)) {
  const plan = planOf({ methods: ["standard"], shots: 0, ...experiment }, { scored, shuffle: false });
  return (await runOf(plan, fakeModel(model))).warnings.join("\n");
}

test("a healthy run has no warning", async () => {
  expect(await warningsWith({ weigh: knows })).toBe("");
});

test("a letter that is nearly always picked is named with the number of options shown", async () => {
  const weigh = (text, position, prompt) => (/^C\. /m.test(textOf(prompt)) ? knows(text) : position === 1 ? 80 : 1);
  const warnings = await warningsWith({ weigh }, { methods: ["standard", "sede"] });
  expect(warnings).toContain("nearly always picks one letter (B in 120 of 120 showings of 2 options)");
  expect(warnings).toContain("not clearly better than chance (SEDE, against 25%)");
});

const likesA = { weigh: (_, position) => (position === 0 ? 80 : 1) };

test("a handful of questions gives no warning, however often they are repeated", async () => {
  expect(await warningsWith(likesA, { repeats: 10 }, questions(8))).toBe("");
});

test("a letter that really is always right gives no warning", async () => {
  const scored = questions(160).filter(({ gold }) => gold === 0);
  expect(await warningsWith({ weigh: knows }, {}, scored)).toBe("");
});

test("accuracy above chance is still compared with picking the longest option", async () => {
  const scored = questions(40).map((one) => ({
    ...one,
    options: one.options.map((text) => (text.startsWith("right") ? `${text}, at length` : text)),
  }));
  const warnings = await warningsWith({ weigh: knows }, {}, scored);
  expect(warnings).toMatch(/^practice: accuracy is not clearly better than always picking the longest.*100%[^\n]*$/);
});

test("a problem in one group of a grid is found, and the group is named", async () => {
  const weigh = (text, _, prompt) => knows(text) / (textOf(prompt).includes("Stem of t") ? 1 : 10);
  expect(await warningsWith({ weigh }, { shots: [0, 1, 2] })).toMatch(/under 0.5 \(0 examples: 100% of showings\)/);
});

test.each([
  [1, false],
  [10, true],
])("%i of 40 too long is many: %s", async (count, many) => {
  const scored = questions(40).map((one, index) => (index < count ? { ...one, stem: "long ".repeat(500) } : one));
  const warnings = await warningsWith({ weigh: knows, context: 1000 }, {}, scored);
  expect(warnings).toContain(`${count} of 40 answers missing (too-long)`);
  expect(warnings.includes(`too long for the context (${count} of 40 answers of Standard)`)).toBe(many);
});

test("answers that depend on less than the model's noise are flagged and counted", async () => {
  // The leader is ahead by log(1.1) = 0.095 where the first option is right, and by log(80) elsewhere.
  const weigh = (text, position) => (text.startsWith("right") ? (position === 0 ? 22 : 1600) : 20);
  const runWith = (noise) =>
    runOf(planOf({ methods: ["standard"], shots: 0 }, { scored: questions(40) }), fakeModel({ weigh }), { noise });
  const run = await runWith(0.1);
  expect(run.arms[0].items.map(({ flags }) => flags)).toEqual(
    run.arms[0].items.map(({ gold }) => (gold === 0 ? ["near-tie"] : [])),
  );
  expect(run.warnings.join()).toContain("10 of 40 answers involved options so close that rounding errors");
  expect((await runWith(0.09)).arms[0].flags).toEqual({});
});

test("ties are counted, and do not count as bias toward a letter", async () => {
  const warnings = await warningsWith({ weigh: () => 20 });
  expect(warnings).toContain("40 of 40 answers involved an exact tie");
  expect(warnings).not.toContain("one letter");
});
