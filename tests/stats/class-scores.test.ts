import { expect, test } from "vitest";
import { countAnswer, scoreClasses } from "../../src/stats/class-scores.ts";

/** A letter is a class, and a dash is no answer. */
function countsOf(golds, answers) {
  const counts = new Map();
  for (const [row, gold] of [...golds].entries()) countAnswer(counts, gold, answers[row] === "-" ? null : answers[row]);
  return counts;
}

// Expected: scikit-learn's f1_score(average="macro"), and precision_recall_fscore_support.
test("macro-F1 is over the classes that are right or answered, and pools the repeats", () => {
  const { macroF1, confusions } = scoreClasses([countsOf("aaaab", "aabeb"), countsOf("bbccd", "baacd")]);
  expect(macroF1).toBeCloseTo(0.5666666666666667, 12);
  expect(confusions.map(({ gold, answer }) => gold + answer)).toEqual(["ab", "ae", "ba", "ca"]);
});

test("a missing answer is a miss, and no class", () => {
  const { macroF1, classes } = scoreClasses([countsOf("aaaabbbccd", "aabebbaa-d")]);
  expect(macroF1).toBeCloseTo(0.4333333333333333, 12);
  expect(classes.map(({ name, answers, precision }) => [name, answers, precision])).toEqual([
    ["a", 4, 0.5],
    ["b", 3, 2 / 3],
    ["c", 2, 0],
    ["d", 1, 1],
    ["e", 0, 0],
  ]);
});

test("the commonest mistake comes first", () => {
  expect(scoreClasses([countsOf("abb", "baa")]).confusions[0]).toEqual({ gold: "b", answer: "a", count: 2 });
});
