import fc from "fast-check";
import { expect, test } from "vitest";
import { seeds } from "../../src/core/random.ts";
import { createOptionPool, resizeOptions } from "../../src/datasets/resize-options.ts";
import { holds } from "../support/property.ts";
import { questions } from "../support/runs.ts";

const [QUESTION] = questions(1);
const TRAINING = questions(10, { prefix: "t" });
const resized = (count, seed = 1, question = QUESTION, training = TRAINING, shuffle = false) =>
  resizeOptions(question, count, shuffle, createOptionPool(training, [question]), seeds(seed, 0));

test("keeps the right answer, repeats no option, and says where each came from", () =>
  holds(
    fc.integer({ min: 2, max: 40 }).filter((count) => count !== 4),
    fc.integer(),
    (count, seed) => {
      const { options, gold, origins } = resized(count, seed);
      const source = ({ file, id }) =>
        (file === "demos" ? TRAINING : [QUESTION]).find((question) => question.id === id);
      expect(new Set(options).size).toBe(count);
      expect(options[gold]).toBe("right q0-0");
      expect(origins.map((origin) => source(origin).options[origin.option])).toEqual(options);
      expect(resized(count + 1, seed).options).toEqual(expect.arrayContaining(options));
    },
  ));

test("a relative count is measured from the question's own, and +0 changes nothing", () => {
  expect(["-2", "+1"].map((count) => resized(count).options.length)).toEqual([2, 5]);
  expect(resized("+0")).toBe(QUESTION);
});

test.each([
  ["-1", false],
  ["+1", false],
  ["+0", true],
])("after %s, the right answer's position is uniform", (count, shuffle) => {
  const size = 4 + Number(count);
  const golds = Array.from({ length: 400 * size }, (_, seed) => resized(count, seed, QUESTION, TRAINING, shuffle).gold);
  // Four standard deviations.
  for (let position = 0; position < size; position++)
    expect(Math.abs(golds.filter((gold) => gold === position).length - 400)).toBeLessThan(72);
});

test("never adds an option that differs from one present only in case or spaces", () => {
  const question = { ...QUESTION, options: ["Ice cream", "tea"] };
  const training = [{ ...TRAINING[0], options: ["ICECREAM", " Tea", "milk", "Milk"] }];
  expect(
    resized(3, 1, question, training)
      .options.map((text) => text.toLowerCase())
      .sort(),
  ).toEqual(["ice cream", "milk", "tea"]);
  expect(resized(4, 1, question, training)).toBeNull();
});

test("leaves out a question that would have one option, or might lose an unknown right answer", () => {
  expect(resized("-3")).toBeNull();
  expect(resized("-1", 1, { ...QUESTION, gold: null })).toBeNull();
  expect(resized("+1", 1, { ...QUESTION, gold: null }).gold).toBeNull();
});
