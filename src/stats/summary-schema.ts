// The schemas from which the types of a run's figures are inferred.
import { z } from "zod";
import { costSchema } from "../core/item-schema.ts";
import { count, openObject } from "../core/schema-parts.ts";

/** Links store a verdict as its index here, so only append. */
export const VERDICTS = ["better", "worse", "too close to call", "same"] as const;

const figure = z.number();
const interval = z.tuple([figure, figure]);

export const classScoresSchema = openObject({
  macroF1: figure,
  /** `answers` counts those whose right class this is. */
  classes: z.array(openObject({ name: z.string(), answers: count, precision: figure, recall: figure, f1: figure })),
  /** The commonest mistakes, the commonest first. */
  confusions: z.array(openObject({ gold: z.string(), answer: z.string(), count })),
});

export const detailsSchema = openObject({
  /** These are only for a classification set. */
  ...classScoresSchema.partial().shape,
  /** The accuracy of guessing, and of always picking the longest option. */
  chance: figure.nullable(),
  longest: figure.nullable(),
  /** The score under the method's `secondMark`, if it has one. */
  secondMark: figure.nullable(),
  /** One entry for each number of options shown. */
  picks: z.array(
    openObject({
      options: count,
      showings: count,
      /** The number of questions with such a showing, in the repeat that has the most. */
      questions: count,
      /** How often each position had the highest probability. */
      shares: z.array(figure),
      /** How often each position held the right answer, among showings that included it. Null if none did. */
      rightShares: z.array(figure).nullable(),
    }),
  ),
  /** Accuracy by the right answer's position, among questions with the commonest number of options. */
  recall: z.array(openObject({ position: count, answers: count, recall: figure })),
  /** The standard deviation of `recall`. */
  rstd: figure.nullable(),
  /** Calibration of the final probability, if the method has one. `error` is the expected calibration error. */
  calibration: openObject({
    error: figure,
    bins: z.array(openObject({ answers: count, confidence: figure, accuracy: figure })),
  }).nullable(),
  /** By round of exclusion, the share of answers whose right option remained, and the share expected by chance. */
  survival: z.array(openObject({ round: count, answers: count, share: figure, chance: figure })),
  subjects: z.array(openObject({ subject: z.string(), answers: count, accuracy: figure })),
});

const row = openObject({
  /** Index of the method's first arm. */
  arm: count,
  /** The number of finished items, and how many of those have no answer. */
  items: count,
  unanswered: count,
  /** Distinct questions with a known right answer. */
  questions: count,
  accuracy: figure.nullable(),
  interval: interval.nullable(),
  /** The lowest and highest accuracy of a repeat. Null with one repeat. */
  range: interval.nullable(),
  cost: costSchema,
  details: detailsSchema,
});

export const comparisonSchema = openObject({
  baseline: count,
  arm: count,
  questions: count,
  /** Questions that this side gets right more often than the baseline does, and less often. */
  fixed: count,
  broken: count,
  difference: figure,
  /** Excludes zero if, and only if, the verdict is "better" or "worse". */
  interval,
  /** Questions on which the losing side's reply could not be parsed. The test counts those replies as right. */
  unreadable: count,
  /** How many draws of examples the questions had in a repeat, on the side with fewer: 0 without examples. */
  draws: count,
  /** The factor by which sharing draws of examples inflates the variance of the difference. */
  designEffect: figure,
  /**
   * How many questions would detect this difference, or two points if that is larger, with 80% power. In a run that stops
   * early: how many would give a verdict, if the rest went as these did.
   */
  questionsToTell: count,
  /** These three are null until the run has finished, unless it stops early. Then `holmP` has Bonferroni's correction. */
  p: figure.nullable(),
  holmP: figure.nullable(),
  verdict: z.enum(VERDICTS).nullable(),
  /** Set if both sides gave the same answer every time. Earlier releases did not record it. */
  identical: z.boolean().optional(),
});

const oneSided = z.array(openObject({ baseline: count, arm: count, onlyBaseline: count, onlyArm: count }));

export const summarySchema = openObject({
  rows: z.array(row),
  comparisons: z.array(comparisonSchema),
  /** Only the comparisons that leave questions out. */
  oneSided,
  /** Each method at another option count, against itself on the questions as given ("+0"). */
  optionChanges: z.array(comparisonSchema),
  /**
   * With several prompts: each method against the baseline over all of them. The arms are those of the first prompt, and
   * `range` has the least and the greatest of the single prompts' differences.
   */
  pooled: z.array(comparisonSchema.extend({ range: interval })).optional(),
  /** With several models: each one's methods against the first model's. Earlier releases did not record these two. */
  modelComparisons: z.array(comparisonSchema).optional(),
  modelOneSided: oneSided.optional(),
});
