import { z } from "zod";
import type { Class } from "../../core/question.ts";
import { quoted } from "../quote-for-messages.ts";

export const MAX_CLASSES = 10_000;

const text = z.string().trim().min(1);

const oneClass = z.preprocess(
  (value) => (typeof value === "string" ? { name: value } : value),
  z.strictObject({
    name: text,
    description: text.optional(),
    label: z.preprocess((value) => (typeof value === "number" ? String(value) : value), text).optional(),
  }),
);

/** The classes that a user gives: names, or objects. */
export const classesSchema: z.ZodType<Class[]> = z
  .array(oneClass)
  .min(2, "needs two classes or more.")
  .max(MAX_CLASSES)
  .superRefine((classes, context) => {
    for (const key of ["name", "label"] as const) {
      const seen = new Set<string>();
      const twice = classes.flatMap((one) => one[key] ?? []).find((value) => seen.size === seen.add(value).size);
      if (twice !== undefined) context.addIssue(`has the ${key} ${quoted(twice)} twice.`);
    }
  });
