import { times } from "../../src/core/lists.ts";
import { fileOf, openFiles } from "./datasets.ts";
import { fakeModel, textOf } from "./runs.ts";

/** Sorted by class. A text names its class. */
export function classRows(classes, each, prefix = "Row") {
  return times(classes * each, (row) => {
    const category = `kind_${Math.floor(row / each)}`;
    return { text: `${prefix} ${row} is about ${category}.`, category };
  });
}

export async function classQuestions(rows, classes?) {
  return (await openFiles([fileOf("set.jsonl", rows)], { classes })).questions;
}

/** Prefers the class that the last text names. */
export function classifier(options = {}) {
  const isNamed = (text, prompt) => textOf(prompt).split("Text: ").at(-1).includes(`about ${text}.`);
  return fakeModel({ weigh: (text, _, prompt) => (isNamed(text, prompt) ? 50 : 0.1), ...options });
}
