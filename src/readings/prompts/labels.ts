import { ItemError } from "../../core/errors.ts";

export const LETTERS: readonly string[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz".split("");

/** The first `count` of a prompt style's labels. Throws an `ItemError` if there are too few. */
export function takeLabels(labels: readonly string[], count: number): string[] {
  if (count > labels.length) {
    throw new ItemError(
      "too-many-options",
      `One prompt holds ${labels.length} options at most, and this one has ${count}. Lower the option count, or use SEDE.`,
    );
  }
  return labels.slice(0, count);
}

/** How tables and figures name an option or a position: by letter, or by number once the letters run out. */
export function letterOf(index: number): string {
  return LETTERS[index] ?? String(index + 1);
}
