// The schemas of the parts of a plan that a run file stores.
import { z } from "zod";
import { costSchema } from "../core/item-schema.ts";
import { getOrMake } from "../core/lists.ts";
import type { Class } from "../core/question.ts";
import { count, lenient, openObject } from "../core/schema-parts.ts";
import { READING_NAMES } from "../readings/registry.ts";

const text = z.string();

export const armSchema = openObject({
  model: text,
  dataset: text,
  /** The prompt's name and label style. Absent if the experiment lists no prompts. */
  prompt: text.optional(),
  labels: text.optional(),
  /** Set if the examples are the first of their file, and not drawn. */
  firstExamples: z.boolean().optional(),
  method: text,
  settings: z.looseObject({}),
  reading: z.enum(READING_NAMES),
  /** The examples really shown, which a small file can make fewer than were asked for. */
  shots: count,
  /** A count, or a change such as "+1". */
  options: z.union([count, text]),
  repeat: count,
  /** The method's title, with whatever tells it from another use of the same method. */
  label: text,
  /** Arms with the same number differ only in method and repeat. They are compared with each other. */
  group: count,
});

/** Links store a reason as its index here, so only append. */
export const STOP_REASONS = ["decided", "time"] as const;

/** Why an arm was not asked every question. It was asked those of the sample's first `after`. */
export const stopSchema = openObject({ reason: z.enum(STOP_REASONS), after: count });

export type Stop = z.output<typeof stopSchema>;

const classList = z.array(openObject({ name: text, description: text.optional(), label: text.optional() })).min(2);
const checkedLists = new WeakMap<object, boolean>();

/** Checks a list once and does not copy it, since all the questions of a set share it. */
export const classListSchema = z.custom<Class[]>(
  (value) => Array.isArray(value) && getOrMake(checkedLists, value, () => classList.safeParse(value).success),
  "must be a list of classes, each with a name.",
);

export const resizedQuestionSchema = openObject({
  id: text,
  stem: text,
  options: z.array(text),
  gold: count.nullable(),
  rationale: text.optional(),
  /** Where each option came from. Absent if the options are the file's own, in the file's order. */
  origins: z.array(openObject({ file: z.enum(["dataset", "demos"]), id: text, option: count })).optional(),
});

export const askedQuestionSchema = resizedQuestionSchema.extend({
  classes: classListSchema.optional(),
  goldText: text.optional(),
  subject: text.nullable(),
  /** The file's other cells, by column. Blank ones are left out. */
  columns: lenient(z.record(text, text)),
  dataset: text,
  /** The question has an option such as "all of the above". */
  refersToOthers: lenient(z.boolean()),
  /** The question is asked for fitting, and is not scored. */
  spare: z.boolean().optional(),
  /** The number of the question's draw of examples. Absent for the first, which is 0. */
  draw: count.optional(),
  /** Its place in the dataset's sample, from 0. Only in a run that may stop early. */
  position: count.optional(),
  /** The question repeats an earlier one, and is not scored. Only in runs migrated from version 1. */
  repeated: z.boolean().optional(),
});

export const writtenExamplesSchema = openObject({
  model: text,
  dataset: text,
  repeat: count,
  /** How many questions the model worked out, how many examples were wanted, and how many were usable. */
  tried: count,
  wanted: count,
  kept: count,
  cost: costSchema,
});
