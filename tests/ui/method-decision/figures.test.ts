import { expect, test } from "vitest";
import { groupSteps } from "../../../src/ui/method-decision/figure-data.ts";
import { buildBracket } from "../../../src/ui/method-decision/figures/build-bracket.ts";
import { tallyVotes } from "../../../src/ui/method-decision/figures/tally-votes.ts";
import { topProbabilities } from "../../../src/ui/method-decision/probability-bars.tsx";
import { fakeModel, planOf, questions, runOf } from "../../support/runs.ts";

const ids = (count) => [...Array(count).keys()];
const allOf = (contests) => contests.flatMap((contest) => [contest, ...allOf(contest.children)]);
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
    const roots = buildBracket(item, groupSteps(item), ids(count));
    expect(roots.map(({ winner }) => winner)).toEqual([item.answer]);
    const contests = allOf(roots);
    expect(contests.filter(({ showing }) => showing)).toHaveLength(calls);
    const first = contests.filter(({ round }) => round === 0).flatMap(({ options }) => options);
    expect(first.sort((a, b) => a - b)).toEqual(ids(count));
    for (const { options, children } of contests.filter(({ round }) => round > 0))
      expect(children.map(({ winner }) => winner)).toEqual(options);
  },
);

test("a bracket under way is drawn from its steps", () => {
  const item = { outcome: "pending", steps: [ask(0, [3, 1], [0.2, 0.8]), ask(0, [0, 4], [0.6, 0.4])] };
  expect(buildBracket(item, groupSteps(item), ids(5)).map(({ options, winner }) => [options, winner])).toEqual([
    [[3, 1], 1],
    [[0, 4], 0],
    [[2], 2],
  ]);
});

test("a tally counts options, not their positions", () => {
  const item = { steps: [ask(0, [2, 0, 1], [0.5, 0.25, 0.25]), ask(0, [1, 2, 0], [0, 1, 0])] };
  const { lines } = tallyVotes(item, groupSteps(item), ids(3));
  expect(lines.map(({ votes, meanProbability }) => [votes.length, meanProbability])).toEqual([
    [0, 0.125],
    [0, 0.125],
    [2, 0.75],
  ]);
});

test("sampled chains are grouped with the showing that they were written for", async () => {
  const item = await itemOf({ name: "debias", permutations: 4, reading: "cot-sc", samples: 2 }, 2);
  expect(groupSteps(item).map(({ steps }) => steps.join(""))).toEqual(["012", "345", "678", "91011"]);
});

test("a long list of bars keeps the largest and the right answer, and sums the rest", () => {
  const shares = new Map([0.125, 0.5, 0, 0.25, 0.125].entries());
  expect(topProbabilities(shares, 3, [2])).toEqual({
    kept: [
      [1, 0.5],
      [2, 0],
    ],
    rest: { count: 3, share: 0.5 },
  });
});
