import { ItemError } from "../../core/errors.ts";

export const LABELS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz".split("");

export const MAX_LABELS = LABELS.length;

export function labelsFor(count: number): string[] {
  if (count > MAX_LABELS) {
    throw new ItemError(
      "too-many-options",
      `One prompt holds ${MAX_LABELS} options at most, and this one has ${count}. Lower the option count, or use SEDE.`,
    );
  }
  return LABELS.slice(0, count);
}
