import { z } from "zod";
import type { Class } from "../../core/question.ts";
import { findClassesProblem } from "./check-classes.ts";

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
export const classesSchema: z.ZodType<Class[]> = z.array(oneClass).superRefine((classes, context) => {
  const problem = findClassesProblem(classes);
  if (problem) context.addIssue(problem);
});
