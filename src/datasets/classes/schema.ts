import { z } from "zod";
import { at } from "../../core/lists.ts";
import type { Class } from "../../core/question.ts";
import { AmbiguousDataError } from "../errors.ts";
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
  .max(MAX_CLASSES, `can have ${MAX_CLASSES} classes at most.`)
  .superRefine((classes, context) => {
    for (const key of ["name", "label"] as const) {
      const seen = new Set<string>();
      const twice = classes.flatMap((one) => one[key] ?? []).find((value) => seen.size === seen.add(value).size);
      if (twice !== undefined) context.addIssue(`has the ${key} ${quoted(twice)} twice.`);
    }
  });

/** Throws an error for which the page shows its column mapper, where the list can be mended. */
export function parseClasses(given: readonly Class[]): Class[] {
  const { data, error } = classesSchema.safeParse(given);
  if (data) return data;
  const { path, message } = at(error.issues, 0);
  const problem = path.length > 0 ? `class ${Number(path[0]) + 1} has no name.` : `the list of classes ${message}`;
  throw new AmbiguousDataError(problem, "");
}
