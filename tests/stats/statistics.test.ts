import { describe, expect, test } from "vitest";
import { mean, range, times } from "../../src/core/lists.ts";
import { seeds } from "../../src/core/random.ts";
import { designEffect } from "../../src/stats/design-effect.ts";
import { accuracyInterval, differenceInterval } from "../../src/stats/intervals.ts";
import { pFromZ, zFromP } from "../../src/stats/normal-distribution.ts";
import { compareFamily, evidenceOf } from "../../src/stats/paired-comparison.ts";
import { questionsToTell, resolvable } from "../../src/stats/power.ts";
import { holm, mcNemar, signFlip } from "../../src/stats/significance.ts";
// Made by tools/reference/statistics.py.
import expected from "../fixtures/reference/statistics.json";

const near = (values) => values.map((value) => expect.closeTo(value, 7));
const repeated = (...runs) => runs.flatMap(([value, count]) => Array(count).fill(value));

test.each(expected.wilson)("$right of $count has SciPy's Wilson interval", ({ right, count, interval }) => {
  expect(accuracyInterval(repeated([1, right], [0, count - right]), 1)).toEqual(near(interval));
});

test.each(expected.paired)(
  "$fixed fixed and $broken broken of $questions",
  ({ fixed, broken, questions, p, interval }) => {
    expect(mcNemar(fixed, broken)).toBeCloseTo(p, 7);
    expect(differenceInterval(repeated([1, fixed], [-1, broken], [0, questions - fixed - broken]))).toEqual(
      near(interval),
    );
  },
);

test.each(expected.holm)("Holm corrects $ps as statsmodels does", ({ ps, corrected }) => {
  expect(holm(ps)).toEqual(near(corrected));
});

// From tables of the normal distribution.
test.each([
  [1, 0.31731050786291],
  [2.5758293035489, 0.01],
  [3.2905267314919, 0.001],
  [6, 1.9731752900754e-9],
])("the normal distribution lies beyond %d with a chance of %d", (z, p) => {
  expect([pFromZ(z) / p, zFromP(p)]).toEqual(near([1, z]));
});

test("the design effect is the ratio of the variance between clusters to that of single values, and 1 at least", () => {
  // Cluster means of 1 and -1 vary by 2, so their mean by 1. The four values vary by 4/3, so their mean by 1/3.
  expect(designEffect([1, 1, -1, -1], [0, 0, 1, 1])).toBeCloseTo(3, 9);
  expect(designEffect([1, -1, 1, -1], [0, 0, 1, 1])).toBe(1);
  expect(designEffect([1, 1, -1, -1], [0, 0, 0, 0])).toBe(1);
});

test("whatever the marks, repeats and draws, an interval holds its difference and excludes zero only with a verdict", () => {
  const random = seeds(1, 0)("families");
  const verdicts = times(300, () => {
    const [questions, repeats] = [5 + random.below(60), 1 + 2 * random.below(2)];
    const family = times(1 + random.below(4), () => {
      const sides = times(2, () => ({ skill: random.fraction(), mumbles: random.below(3) ? 0 : 0.2 }));
      const pairs = times(questions, (question) =>
        sides.map(({ skill, mumbles }) => {
          const marks = times(repeats, () => {
            const unreadable = random.fraction() < mumbles;
            return { right: !unreadable && random.fraction() < skill, sound: true, unreadable };
          });
          return { marks, draw: Math.floor(question / 10) };
        }),
      );
      return evidenceOf(pairs, repeats, 1);
    });
    return compareFamily(family, true).map(({ interval: [low, high], difference, verdict }) => {
      expect([low > 0, high < 0]).toEqual([verdict === "better", verdict === "worse"]);
      expect(low <= difference + 1e-9 && difference - 1e-9 <= high, `${low} ${difference} ${high}`).toBe(true);
      return verdict;
    });
  });
  expect(new Set(verdicts.flat()).size).toBe(3);
});

describe("sign flips", () => {
  const flip = (differences) => signFlip(differences, seeds(1, 0)("test"));

  test.each(expected.signFlip.slice(0, -1))("give SciPy's exact $p", ({ differences, p }) => {
    expect(flip(differences)).toBeCloseTo(p, 7);
  });

  test.each(expected.paired)("of $fixed and $broken whole questions are McNemar's test", ({ fixed, broken, p }) => {
    expect(flip(repeated([1, fixed], [-1, broken]))).toBeCloseTo(p, 7);
  });

  test("that are too many to count come within sampling error of SciPy", () => {
    const { differences, p } = expected.signFlip.at(-1);
    expect(Math.abs(flip(differences) - p)).toBeLessThan(4 * Math.sqrt((p * (1 - p)) / 10_000));
  });
});

describe("with repeats", () => {
  const widthOf = ([low, high]) => high - low;
  const plain = (wanted) => widthOf(expected.wilson.find(({ count }) => count === wanted).interval);

  test("that always agree, the interval is no narrower than with one", () => {
    expect(widthOf(accuracyInterval(repeated([1, 7], [0, 13]), 10))).toBeGreaterThanOrEqual(
      widthOf(expected.wilson.find(({ right }) => right === 7).interval),
    );
  });

  test("that are as good as independent, each counts as a question, give or take one answer", () => {
    expect(Math.abs(widthOf(accuracyInterval(repeated([0.49, 100]), 2)) - plain(200))).toBeLessThan(1 / 200);
  });

  test.each(expected.clustered)("the interval is clustered by question (%#)", ({ rights, repeats, interval }) => {
    const shares = rights.map((right) => right / repeats);
    expect(accuracyInterval(shares, repeats)).toEqual(near(interval));
  });
});

describe("the number of questions needed", () => {
  test.each(expected.power)("$fixed from $broken give 80% power", ({ fixed, broken, questions, needed }) => {
    const differences = repeated([1, fixed], [-1, broken], [0, questions - fixed - broken]);
    expect(questionsToTell(differences, 1)).toBe(Math.ceil(needed));
  });

  test("is for two points where the methods never disagree", () => {
    // (1.96 x sqrt(0.02) + 0.8416 x sqrt(0.0196))^2 / 0.0004
    expect(questionsToTell(repeated([0, 50]), 1)).toBe(391);
  });

  test("is never less than the exact test needs", () => {
    // 2 / 2^5 is over 5%, and 2 / 2^6 is under.
    expect(questionsToTell([1], 1)).toBe(6);
    expect(questionsToTell(repeated([0.5, 2], [0, 2]), 2)).toBeGreaterThanOrEqual(12);
  });

  test("is smaller where repeats average out the noise", () => {
    // A difference of 0.05 with a mean square of 0.015: (1.96 x sqrt(0.015) + 0.8416 x sqrt(0.0125))^2 / 0.0025.
    expect(questionsToTell(repeated([0.2, 3], [-0.1, 2], [0.1, 1], [0, 4]), 10)).toBe(45);
  });

  test("and the smallest difference that a run can resolve are each other's inverse", () => {
    // Connor's formula by hand gives 200 questions for 4.8 points at 6% disagreement, and for 11.7 at 35%.
    expect(resolvable(200)).toEqual([expect.closeTo(0.0482, 3), expect.closeTo(0.1165, 3)]);
    expect(resolvable(1)).toBeNull();
  });
});

// Counts are whole, so coverage swings about 95% from one accuracy to the next.
test("summed over every possible result, the accuracy interval covers 94% on average, and 91% from 10 to 90%", () => {
  for (const count of [20, 21, 25, 35, 50, 100]) {
    const intervals = range(count + 1).map((right) => accuracyInterval(repeated([1, right], [0, count - right]), 1));
    const coverages = times(199, (step) => (step + 1) / 200).map((truth) => {
      let ways = 1;
      let covered = 0;
      for (const [right, [low, high]] of intervals.entries()) {
        if (low <= truth && truth <= high) covered += ways * truth ** right * (1 - truth) ** (count - right);
        ways *= (count - right) / (right + 1);
      }
      return covered;
    });
    expect(mean(coverages)).toBeGreaterThan(0.94);
    expect(Math.min(...coverages.slice(19, -19)), String(count)).toBeGreaterThan(0.91);
  }
});
