// What a list of classes must be like. The page's first view loads this file, so it does not use zod.
import type { Class } from "../../core/question.ts";
import { AmbiguousDataError } from "../errors.ts";
import { quoted } from "../quote-for-messages.ts";

export const MAX_CLASSES = 10_000;

/** The end of a sentence about the list. */
export function findClassesProblem(classes: readonly Class[]): string | undefined {
  if (classes.length < 2) return "needs two classes or more.";
  if (classes.length > MAX_CLASSES) return `can have ${MAX_CLASSES} classes at most.`;
  for (const key of ["name", "label"] as const) {
    const seen = new Set<string>();
    const twice = classes.flatMap((one) => one[key] ?? []).find((value) => seen.size === seen.add(value).size);
    if (twice !== undefined) return `has the ${key} ${quoted(twice)} twice.`;
  }
  return undefined;
}

/** Trims each text. Throws an error for which the page shows its column mapper, where the list can be mended. */
export function parseClasses(given: readonly Class[]): Class[] {
  const classes = given.map(({ name, description, label }) => ({
    name: name.trim(),
    ...(description?.trim() && { description: description.trim() }),
    ...(label?.trim() && { label: label.trim() }),
  }));
  const unnamed = classes.findIndex(({ name }) => name === "");
  if (unnamed >= 0) throw new AmbiguousDataError(`class ${unnamed + 1} has no name.`, "");
  const problem = findClassesProblem(classes);
  if (problem) throw new AmbiguousDataError(`the list of classes ${problem}`, "");
  return classes;
}
