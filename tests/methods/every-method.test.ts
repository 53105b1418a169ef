import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { resolveMethod, METHODS } from "../../src/methods/registry.ts";
import { fieldsOf } from "../../src/methods/setting-fields.ts";
import { alwaysA, decide } from "../support/methods.ts";
import { holds } from "../support/property.ts";

const TRIALS = 3000;

/** Accuracy for each position that the right answer could have been stored in. */
async function accuracyByPosition(method, count, weigh) {
  const wins = Array(count).fill(0);
  for (let trial = 0; trial < TRIALS; trial++) wins[(await decide(method, { count, weigh, id: `q${trial}` })).answer]++;
  return wins.map((won) => won / TRIALS);
}

function expectChance(accuracies) {
  const chance = 1 / accuracies.length;
  const fourStandardErrors = 4 * Math.sqrt((chance * (1 - chance)) / TRIALS);
  for (const accuracy of accuracies) expect(Math.abs(accuracy - chance)).toBeLessThan(fourStandardErrors);
}

const ASKING = ["standard", "eot", "sede", "debias", "cyclic", "pride", "poe"].map(resolveMethod);

describe.each(ASKING)("$name", (method) => {
  test("is always right with a model that always knows", () =>
    holds(
      fc.integer({ min: 2, max: 30 }),
      fc.nat(),
      fc.constantFrom(1.01, 3, 1000),
      fc.integer(),
      async (count, draw, lead, seed) => {
        const gold = draw % count;
        const weigh = (options) => options.map((id) => (id === gold ? lead : 1));
        expect((await decide(method, { count, weigh, seed })).answer).toBe(gold);
      },
    ));

  test("draws and flags exact ties, favouring no position", async () => {
    const even = (options) => options.map(() => 1);
    expect((await decide(method, { count: 4, weigh: even })).flags).toContain("tie");
    expectChance(await accuracyByPosition(method, 4, even));
  });
});

test.each(METHODS)("$name describes each of its settings", (method) => {
  const described = fieldsOf(method).filter(({ description }) => description !== "");
  expect(described.map(({ key }) => key)).toEqual(Object.keys(method.settings.shape));
});

describe('a model that always says "A"', () => {
  test.each(["sede", "debias"].flatMap((name) => [2, 3, 4, 5, 7].map((count) => [name, count])))(
    "gains nothing under %s from where the answer is among %i",
    async (name, count) => expectChance(await accuracyByPosition(resolveMethod(name), count, alwaysA)),
  );

  test("gains everything under standard", async () => {
    expect(await accuracyByPosition(resolveMethod("standard"), 4, alwaysA)).toEqual([1, 0, 0, 0]);
  });
});
