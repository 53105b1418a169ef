// The parts of a run file that verifying needs to have a shape. What it only compares is left unknown.
import { z } from "zod";
import { FLAGS, OUTCOMES } from "../../core/item.ts";
import { ENDINGS } from "../../core/model.ts";
import { comparison, cost, count, oneSided, row } from "../run-file/figure-schemas.ts";
import { RUN_FILE_VERSION } from "../run-file/run-file.ts";

const probabilities = z.array(z.number().min(0).max(1));
const showing = {
  round: count,
  shown: z.array(count),
  masked: z.array(count).optional(),
  missing: z.array(count).min(1).optional(),
  ceiling: z.number().min(0).max(1).optional(),
  prompt: z.string().optional(),
};

const step = z.discriminatedUnion("kind", [
  z.looseObject({
    kind: z.literal("ask"),
    ...showing,
    probabilities,
    labelMass: z.number().nullable(),
    logProbabilities: z.array(z.number()).optional(),
    optionTokens: z.array(count).optional(),
  }),
  z.looseObject({
    kind: z.literal("generate"),
    ...showing,
    text: z.string(),
    tokens: count,
    ended: z.enum(ENDINGS),
    probabilities: probabilities.optional(),
    labelMass: z.number().optional(),
    ids: z.array(count).optional(),
  }),
]);

export const item = z.looseObject({
  id: z.string(),
  question: count,
  gold: count.nullable(),
  answer: count.nullable(),
  goldText: z.string().optional(),
  answerText: z.string().optional(),
  confidence: z.number().optional(),
  outcome: z.enum(OUTCOMES),
  flags: z.array(z.enum(FLAGS)),
  steps: z.array(step),
  cost,
});

export const question = z.looseObject({
  id: z.string(),
  options: z.array(z.string()),
  gold: count.nullable(),
  goldText: z.string().optional(),
  subject: z.string().nullable(),
  spare: z.boolean().optional(),
  dataset: z.string(),
  stem: z.string(),
  draw: count.optional(),
  repeated: z.boolean().optional(),
});

export const claims = z.looseObject({
  version: z.literal(RUN_FILE_VERSION),
  status: z.string(),
  experiment: z.looseObject({}),
  questions: z.array(question),
  arms: z.array(z.looseObject({ shots: count, items: z.array(item), fitting: z.array(item).optional() })),
  rows: z.array(row),
  comparisons: z.array(comparison),
  oneSided: z.array(oneSided),
  optionChanges: z.array(comparison),
  writtenExamples: z.array(z.object({ cost })),
});

/** What a run file says of an item, before anyone has checked it. */
export type ClaimedItem = z.output<typeof item>;
