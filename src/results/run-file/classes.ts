// A run file has each classification set's classes once, in `classes`. In memory, each of its questions has them.
import { z } from "zod";
import type { Class } from "../../core/question.ts";
import { classRestorer, withoutClasses } from "../../core/shared-classes.ts";
import { classListSchema } from "../../experiment/plan-schema.ts";
import { validate } from "../../experiment/validation.ts";
import type { RunFile } from "./run-file.ts";

const listed = z.array(z.looseObject({ dataset: z.string(), options: z.array(z.string()).optional() }));
const packed = z.looseObject({
  classes: z.record(z.string(), classListSchema),
  questions: listed,
  demonstrations: listed,
});

/** What is written as a run file. */
export function packClasses(run: RunFile): object {
  const byDataset = new Map<string, Class[]>();
  for (const { dataset, classes } of run.questions) if (classes) byDataset.set(dataset, classes);
  if (byDataset.size === 0) return run;
  return {
    ...run,
    classes: Object.fromEntries(byDataset),
    questions: run.questions.map(withoutClasses),
    demonstrations: run.demonstrations.map(withoutClasses),
  };
}

export function unpackClasses(file: object): object {
  if (!("classes" in file)) return file;
  const { classes, questions, demonstrations, ...rest } = validate(packed, file, "run");
  const restorers = new Map(Object.entries(classes).map(([dataset, list]) => [dataset, classRestorer(list)]));
  const restore = (list: typeof questions): object[] => list.map((one) => restorers.get(one.dataset)?.(one) ?? one);
  return { ...rest, questions: restore(questions), demonstrations: restore(demonstrations) };
}
