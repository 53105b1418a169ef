import { expect, test } from "vitest";
import { detailsOf, DetailTally } from "../../src/stats/accuracy-details.ts";
// Made by tools/reference/statistics.py.
import reference from "../fixtures/reference/statistics.json";

const near = (values) => values.map((value) => expect.closeTo(value, 7));
const ask = (probabilities, more) => {
  return { kind: "ask", shown: [...probabilities.keys()], probabilities, labelMass: 1, ...more };
};

function tallyOf(answers) {
  const tally = new DetailTally();
  for (const { right = true, steps = [], confidence, survivors = [], secondMark, ...given } of answers) {
    const question = { options: ["a", "b", "c", "d"], gold: 0, subject: null, ...given };
    tally.add({ item: { steps, confidence }, question, survivors, secondMark }, right);
  }
  return tally;
}

test("picks, recall, RStd and calibration are NumPy's and scikit-learn's, however answers split into repeats", () => {
  const expected = reference.details;
  const answers = expected.probabilities.map((probabilities, index) => {
    const [gold, confidence] = [expected.gold[index], Math.max(...probabilities)];
    return { gold, confidence, right: probabilities[gold] === confidence, steps: [ask(probabilities)] };
  });
  const { picks, recall, rstd, calibration } = detailsOf([tallyOf(answers.slice(0, 25)), tallyOf(answers.slice(25))]);
  expect(picks).toEqual([
    { options: 4, showings: 60, questions: 35, shares: near(expected.picks), rightShares: near(expected.rightShares) },
  ]);
  expect(recall.map((entry) => entry.recall)).toEqual(near(expected.recall));
  expect(calibration.bins.map(({ accuracy }) => accuracy)).toEqual(near(expected.accuracies));
  expect(calibration.bins.map(({ confidence }) => confidence)).toEqual(near(expected.confidences));
  expect([rstd, calibration.error]).toEqual(near([expected.rstd, expected.error]));
});

test("chance and the longest option are means over questions, and equally long options share the mark", () => {
  const { chance, longest } = detailsOf([tallyOf([{ options: ["long", "b"] }, { options: ["aa", "bb", "c", "d"] }])]);
  expect([chance, longest]).toEqual([(1 / 2 + 1 / 4) / 2, (1 + 1 / 2) / 2]);
});

test("tied positions share a pick, and masked or scored showings have none", () => {
  const steps = [
    ask([0.5, 0.5], { shown: [1, 2] }),
    ask([1, 0], { masked: [1] }),
    ask([1, 0], { logProbabilities: [-1, -9] }),
  ];
  expect(detailsOf([tallyOf([{ steps }])]).picks).toEqual([
    { options: 2, showings: 1, questions: 1, shares: [0.5, 0.5], rightShares: null },
  ]);
});

test("survival is among the answers that had the round", () => {
  const { survival } = detailsOf([
    tallyOf([
      {
        survivors: [
          [0, 1, 2],
          [1, 2],
        ],
      },
      { survivors: [[1, 2, 3]] },
      {},
    ]),
  ]);
  expect(survival).toEqual([
    { round: 1, answers: 2, share: 0.5, chance: 0.75 },
    { round: 2, answers: 1, share: 0, chance: 0.5 },
  ]);
});

test("a rare wider question is left out of recall, and a lone position has no RStd", () => {
  const wide = { options: [..."abcde"], gold: 4, right: false };
  expect(detailsOf([tallyOf([{}, {}, wide])])).toMatchObject({ recall: [{ position: 0, recall: 1 }], rstd: null });
});

test("written answers have no calibration, and unmarked ones no figure but their picks", () => {
  const written = { confidence: 1, steps: [ask([1, 0], { labelMass: null })] };
  expect(detailsOf([tallyOf([written])]).calibration).toBeNull();
  const unmarked = { right: null, gold: null, subject: "art", confidence: 1, steps: [ask([1, 0])] };
  expect(detailsOf([tallyOf([unmarked])])).toMatchObject({
    chance: null,
    calibration: null,
    subjects: [],
    picks: [{ shares: [1, 0] }],
  });
});
