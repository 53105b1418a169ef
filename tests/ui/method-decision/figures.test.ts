import { expect, test } from "vitest";
import { bracketOf } from "../../../src/ui/method-decision/figures/build-bracket.ts";
import { placeOf } from "../../../src/ui/explorer/url-state.ts";
import { showingsOf } from "../../../src/ui/method-decision/group-steps.ts";
import { standingOut } from "../../../src/ui/method-decision/top-probabilities.ts";
import { tallyOf } from "../../../src/ui/method-decision/figures/tally-votes.ts";
import { fakeModel, planOf, questions, runOf } from "../../support/runs.ts";

const ids = (count) => [...Array(count).keys()];
const allOf = (contests) => contests.flatMap((contest) => [contest, ...allOf(contest.feeders)]);
const ask = (round, shown, probabilities) => ({ kind: "ask", round, shown, probabilities });

async function itemOf(method, options, model) {
  const plan = planOf({ methods: [method], shots: 0 }, { scored: questions(1, { options }) });
  return (await runOf(plan, model)).arms[0].items[0];
}

test.each([
  [5, 2, 4],
  [30, 2, 29],
  [10, 3, 5],
  [30, 5, 8],
])(
  "a bracket of %i options in groups of %i has %i contests, each fed by its options' wins",
  async (count, size, calls) => {
    // Every contest is a tie, so only the trace can tell who won.
    const item = await itemOf({ name: "sede", contestSize: size }, count, fakeModel({ weigh: () => 1 }));
    const furthest = bracketOf(item, showingsOf(item), ids(count));
    expect(furthest.map(({ winner }) => winner)).toEqual([item.answer]);
    const contests = allOf(furthest);
    expect(contests.filter(({ showing }) => showing)).toHaveLength(calls);
    const first = contests.filter(({ round }) => round === 0).flatMap(({ options }) => options);
    expect(first.sort((a, b) => a - b)).toEqual(ids(count));
    for (const { options, feeders } of contests.filter(({ round }) => round > 0))
      expect(feeders.map(({ winner }) => winner)).toEqual(options);
  },
);

test("a bracket under way is drawn from its steps", () => {
  const item = { outcome: "pending", steps: [ask(0, [3, 1], [0.2, 0.8]), ask(0, [0, 4], [0.6, 0.4])] };
  expect(bracketOf(item, showingsOf(item), ids(5)).map(({ options, winner }) => [options, winner])).toEqual([
    [[3, 1], 1],
    [[0, 4], 0],
    [[2], 2],
  ]);
});

test("a tally counts options, not the places where they stood", () => {
  const item = { steps: [ask(0, [2, 0, 1], [0.5, 0.25, 0.25]), ask(0, [1, 2, 0], [0, 1, 0])] };
  const { lines } = tallyOf(item, showingsOf(item), ids(3));
  expect(lines.map(({ votes, meanProbability }) => [votes.length, meanProbability])).toEqual([
    [0, 0.125],
    [0, 0.125],
    [2, 0.75],
  ]);
});

test("sampled chains go with the showing that they were written for", async () => {
  const item = await itemOf({ name: "debias", permutations: 4, reading: "cot-sc", samples: 2 }, 2);
  expect(showingsOf(item).map(({ steps }) => steps.join(""))).toEqual(["012", "345", "678", "91011"]);
});

test("a long list of bars keeps the largest and the right answer, and sums the rest", () => {
  const shares = new Map([0.125, 0.5, 0, 0.25, 0.125].entries());
  expect(standingOut(shares, 3, [2])).toEqual({
    kept: [
      [1, 0.5],
      [2, 0],
    ],
    rest: { count: 3, share: 0.5 },
  });
});

test("an address names a group and a repeat, and what the run lacks is passed over", () => {
  const arms = planOf({ methods: ["standard", "eot"], shots: [0, 1], repeats: 2 }).arms.map(({ arm }) => arm);
  expect(placeOf({ group: "2", repeat: "2", filter: "fixed-1", page: "3" }, arms)).toMatchObject({
    arms: [5, 7],
    filter: "fixed-1",
    page: 2,
  });
  expect(placeOf({ group: "9", filter: "fixed-2", page: "-1", question: "x" }, arms)).toMatchObject({
    arms: [0, 2],
    filter: "all",
    page: 0,
    open: null,
  });
});
