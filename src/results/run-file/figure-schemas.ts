// The figures of a run file.
import { z } from "zod";
import { VERDICTS } from "../../stats/paired-comparison.ts";

export const count = z.int().min(0);
const figure = z.number();
const interval = z.tuple([figure, figure]);

export const cost = z.looseObject({
  calls: count,
  promptTokens: count,
  generatedTokens: count.optional(),
  computedTokens: count,
  passes: count,
  seconds: z.number().min(0),
});

const details = z.looseObject({
  chance: figure.nullable(),
  longest: figure.nullable(),
  secondMark: figure.nullable(),
  picks: z.array(
    z.looseObject({
      options: count,
      showings: count,
      questions: count,
      shares: z.array(figure),
      rightShares: z.array(figure).nullable(),
    }),
  ),
  recall: z.array(z.looseObject({ position: count, answers: count, recall: figure })),
  rstd: figure.nullable(),
  calibration: z
    .looseObject({
      error: figure,
      bins: z.array(z.looseObject({ answers: count, confidence: figure, accuracy: figure })),
    })
    .nullable(),
  survival: z.array(z.looseObject({ round: count, answers: count, share: figure, chance: figure })),
  subjects: z.array(z.looseObject({ subject: z.string(), answers: count, accuracy: figure })),
});

export const row = z.looseObject({
  arm: count,
  items: count,
  unanswered: count,
  questions: count,
  accuracy: figure.nullable(),
  interval: interval.nullable(),
  range: interval.nullable(),
  cost,
  details,
});

export const comparison = z.looseObject({
  baseline: count,
  arm: count,
  questions: count,
  fixed: count,
  broken: count,
  difference: figure,
  interval,
  unreadable: count,
  draws: count,
  designEffect: figure,
  questionsToTell: count,
  p: figure.nullable(),
  holmP: figure.nullable(),
  verdict: z.enum(VERDICTS).nullable(),
});

export const oneSided = z.looseObject({ baseline: count, arm: count, onlyBaseline: count, onlyArm: count });
