import fc from "fast-check";
import { expect, test } from "vitest";
import { eot } from "../../src/methods/eot.ts";
import { standard } from "../../src/methods/standard.ts";
import { decide } from "../support/methods.ts";
import { holds } from "../support/property.ts";

const FIGURE_7 = [
  [0.245, 0.278, 0.168, 0.191, 0.116],
  [0.378, 0.334, 0.178, 0.108],
  [0.486, 0.429, 0.084],
  [0.798, 0.201],
];

const replay = (rounds, settings = {}) =>
  decide(eot, { count: rounds[0].length, weigh: (_, call) => rounds[call], settings, raw: true });
const near = (value) => expect.closeTo(value, 3);

test("follows the paper's Figure 7", async () => {
  const { answer, trace, showings } = await replay(FIGURE_7);
  expect(trace.rounds).toEqual([
    { scale: 1, gap: near(0.033), need: near(0.3), excluded: 4 },
    { scale: near(0.884), gap: near(0.039), need: near(0.322), excluded: 3 },
    { scale: near(0.789), gap: near(0.045), need: near(0.388), excluded: 2 },
    { scale: near(0.722), gap: near(0.431), need: near(0.498), excluded: null },
  ]);
  expect(showings).toEqual([
    { round: 0, options: [0, 1, 2, 3, 4] },
    { round: 1, options: [0, 1, 2, 3] },
    { round: 2, options: [0, 1, 2] },
    { round: 3, options: [0, 1] },
  ]);
  expect(answer).toBe(0);
});

test("Figure 7 ends the same without the corrector", async () => {
  const { answer, showings } = await replay(FIGURE_7, { corrector: false });
  expect([answer, showings.length]).toEqual([0, 4]);
});

test("the corrector can cause another round", async () => {
  const rounds = [
    [0.3, 0.28, 0.22, 0.2],
    [0.6, 0.22, 0.18],
    [0.7, 0.3],
  ];
  expect((await replay(rounds)).trace.rounds[1]).toMatchObject({ gap: near(0.304), need: near(0.334), excluded: 2 });
  expect((await replay(rounds, { corrector: false })).trace.rounds[1]).toMatchObject({
    gap: near(0.38),
    excluded: null,
  });
});

test("options keep their identity when an early one is excluded", async () => {
  const { answer, showings } = await replay([
    [0.1, 0.3, 0.31, 0.29],
    [0.02, 0.03, 0.95],
  ]);
  expect(showings[1].options).toEqual([1, 2, 3]);
  expect(answer).toBe(3);
});

test("a gap equal to the threshold stops the loop, unless one exclusion is forced", async () => {
  const rounds = [
    [0.625, 0.25, 0.125],
    [0.9, 0.1],
  ];
  expect((await replay(rounds, { threshold: 0.375 })).showings).toHaveLength(1);
  expect((await replay(rounds, { threshold: 0.375, alwaysExcludeOnce: true })).showings).toHaveLength(2);
});

test.each([
  [0, 1],
  [1, 2],
  [2, 3],
])("maxRounds %i allows %i showings", async (maxRounds, showings) => {
  expect((await replay(FIGURE_7, { maxRounds })).showings).toHaveLength(showings);
});

test("random exclusion drops any option but the leader", async () => {
  const dropped = new Set();
  for (let seed = 0; seed < 60; seed++) {
    const settings = { exclude: "random", maxRounds: 1 };
    const { trace } = await decide(eot, {
      count: 4,
      weigh: (options) => options.map((id) => (id === 2 ? 15 : 10 + id)),
      settings,
      seed,
    });
    dropped.add(trace.rounds[0].excluded);
  }
  expect([...dropped].sort()).toEqual([0, 1, 3]);
});

test("with a threshold of 0 it is Standard, ties included", () =>
  holds(fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 2 }), fc.integer(), async (weights, seed) => {
    const given = { count: weights.length, weigh: () => weights, seed };
    const { answer, showings } = await decide(standard, given);
    expect(await decide(eot, { ...given, settings: { threshold: 0 } })).toMatchObject({ answer, showings });
  }));
