// Whether a file has the shape of a run, so that it is safe to store and show. `verifyRun` says whether it is true.
import { z } from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { FLAGS, OUTCOMES } from "../../core/item.ts";
import { at } from "../../core/lists.ts";
import { endpointReport } from "../../engines/report.ts";
import { checkGrid } from "../../experiment/arms.ts";
import { parseExperiment } from "../../experiment/schema.ts";
import { validate } from "../../experiment/validation.ts";
import { methodInfo } from "../../methods/registry.ts";
import { READING_NAMES } from "../../readings/registry.ts";
import { fittedSchema } from "../method-result.ts";
import { CORRECTIONS } from "../../experiment/corrections.ts";
import { migrateRunFile } from "../migrations/run-file.ts";
import { STATUSES } from "../run-record.ts";
import { claims, item, question } from "../verify/claims.ts";
import { TRACE_SCHEMAS } from "../verify/trace-schemas.ts";
import { cost, count } from "./figure-schemas.ts";
import type { RunFile } from "./run-file.ts";

/** How far a round or a position can be past a question's options: a method may write candidates of its own. */
const SPARE_PLACES = 2000;

const text = z.string();
const origins = z.array(z.looseObject({ file: z.enum(["dataset", "demos"]), id: text, option: count }));
const worded = { stem: text, rationale: text.optional(), origins: origins.optional() };
const listed = question.extend(worded);

const traced = item.extend({ error: text.optional(), trace: z.looseObject({}).optional() });
const uncounted = traced.extend({ outcome: z.enum([...OUTCOMES, "pending"]) });

const arm = z.looseObject({
  model: text,
  dataset: text,
  method: text,
  settings: z.looseObject({}),
  reading: z.enum(READING_NAMES),
  shots: count,
  options: z.union([count, text]),
  repeat: count,
  label: text,
  group: count,
  size: count,
  accuracy: z.number().nullable(),
  outcomes: z.partialRecord(z.enum(OUTCOMES), count),
  flags: z.partialRecord(z.enum(FLAGS), count),
  cost,
  fitted: fittedSchema.partial(),
  items: z.array(traced),
  fitting: z.array(traced).optional(),
  uncounted: z.array(uncounted).optional(),
});

const environment = z.looseObject({
  winnow: text,
  webllm: text.optional(),
  browser: text.optional(),
  gpu: z.looseObject({ vendor: text, architecture: text, description: text, software: z.boolean() }).optional(),
  reuse: z.boolean(),
  endpoints: z.array(endpointReport.loose()).optional(),
  fresh: z.boolean().optional(),
  reproduces: text.optional(),
  models: z.array(
    z.looseObject({
      name: text,
      library: text,
      template: text,
      context: count,
      mergeBarrier: text,
      strategy: text,
      selfCheck: z.looseObject({
        pieces: z.number(),
        rewind: z.number().nullable(),
        tolerance: z.number(),
        noise: z.number().min(0).optional(),
        passed: z.boolean(),
      }),
    }),
  ),
});

const file = claims.extend({
  id: text.min(1),
  status: z.enum(STATUSES),
  error: text.optional(),
  unloadable: text.optional(),
  restarts: z
    .array(z.looseObject({ at: text, cause: z.enum(["gpu", "worker", "hang", "browser"]), message: text }))
    .optional(),
  startedAt: z.iso
    .datetime({ offset: true, error: "must be a date and time, such as 2026-01-31T12:00:00Z." })
    // A script that rewrites the file may give the time a zone, and runs are sorted by this text.
    .transform((time) => (time.endsWith("Z") ? time : new Date(time).toISOString())),
  environment,
  progress: z.looseObject({ done: count, total: count, cohorts: count }),
  cost,
  warnings: z.array(text),
  corrections: z.array(z.enum(Object.keys(CORRECTIONS))),
  migratedFrom: z.literal(1).optional(),
  questions: z.array(listed),
  demonstrations: z.array(listed),
  demonstrationSets: z.array(
    z.looseObject({
      dataset: text,
      repeat: count,
      draw: count.optional(),
      shots: count,
      subject: text.nullable(),
      optionCount: count,
      examples: z.array(z.looseObject({ ...worded, id: text, options: z.array(text), gold: count.nullable() })),
    }),
  ),
  writtenExamples: z.array(
    z.looseObject({ model: text, dataset: text, repeat: count, tried: count, wanted: count, kept: count, cost }),
  ),
  arms: z.array(arm).min(1),
});

/** Throws an `InputError` that names what is wrong. Fields that this release does not know are kept. */
export function parseRunFile(value: object): RunFile {
  const parsed = validate(file, migrateRunFile(value), "run");
  const run = { ...parsed, experiment: parseExperiment(parsed.experiment) } as unknown as RunFile;
  checkGrid(run.experiment);
  // What was found on opening a file is for this browser to say, not for the file.
  delete run.opened;
  delete run.answerSets;

  for (const [index, { gold, options }] of run.questions.entries()) {
    checkIndex(gold, options.length, `questions[${index}].gold`, "options");
  }
  const most = run.questions.reduce((count, { options }) => Math.max(count, options.length), 0) + SPARE_PLACES;
  for (const [index, { arm, details }] of run.rows.entries()) {
    checkIndex(arm, run.arms.length, `rows[${index}].arm`, "arms");
    const { picks, recall, survival } = details;
    const places = [
      picks.map((pick) => pick.options),
      recall.map(({ position }) => position),
      survival.map(({ round }) => round),
    ];
    for (const place of places.flat()) checkPlace(place, most, `rows[${index}].details`);
  }
  for (const part of ["comparisons", "oneSided", "optionChanges"] as const) {
    for (const [index, sides] of run[part].entries()) {
      for (const key of ["baseline", "arm"] as const) {
        checkIndex(sides[key], run.arms.length, `${part}[${index}].${key}`, "arms");
      }
    }
  }
  for (const index of run.arms.keys()) checkArm(run, index, most);
  return run;
}

function checkArm({ arms, questions }: RunFile, index: number, most: number): void {
  const arm = at(arms, index);
  const trace = TRACE_SCHEMAS.get(methodInfo(arm.method).name);
  for (const part of ["items", "fitting", "uncounted"] as const) {
    for (const [position, item] of (arm[part] ?? []).entries()) {
      const path = `arms[${index}].${part}[${position}]`;
      checkIndex(item.question, questions.length, `${path}.question`, "questions");
      const { length } = at(questions, item.question).options;
      for (const key of ["gold", "answer"] as const) checkIndex(item[key], length, `${path}.${key}`, "options");
      if (trace && item.trace && part !== "fitting") {
        for (const option of traceIn(item, trace, path)) {
          checkIndex(option, length, `${path}.trace`, "options");
        }
      }
      for (const [number, { round, shown, masked = [], probabilities }] of item.steps.entries()) {
        const where = `${path}.steps[${number}]`;
        for (const place of [round, ...shown]) checkPlace(place, most, where);
        // A question with no options shows candidates that the model wrote.
        if (length > 0) for (const option of [...shown, ...masked]) checkIndex(option, length, where, "options");
        if (probabilities && probabilities.length !== shown.length) {
          throw new InputError(`run.${where} must have one probability for each option shown.`);
        }
      }
    }
  }
}

function traceIn(item: object, trace: z.ZodType<number[]>, path: string): number[] {
  try {
    return validate(z.object({ trace }), item, "").trace;
  } catch (error) {
    throw new InputError(messageOf(error).replaceAll(/^/gm, `run.${path}.`));
  }
}

/** Charts draw something for each number up to it, so a few digits could ask for billions. */
function checkPlace(place: number, most: number, path: string): void {
  if (place > most)
    throw new InputError(`run.${path} has a round or a position of ${place}, which no question comes to.`);
}

function checkIndex(index: number | null, length: number, path: string, of: string): void {
  if (index !== null && index >= length) {
    throw new InputError(`run.${path} points to ${index}, but there are only ${length} ${of}, counted from 0.`);
  }
}
