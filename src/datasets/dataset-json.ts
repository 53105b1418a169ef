// A dataset as JSON, for the command to pass to the page.
import type { Class } from "../core/question.ts";
import { classRestorer, withoutClasses } from "../core/shared-classes.ts";
import type { OpenedDataset } from "./sources/open-dataset.ts";

export function datasetToJson({ summary, questions }: OpenedDataset): string {
  return JSON.stringify({ summary, classes: questions[0]?.classes, questions: questions.map(withoutClasses) });
}

export function datasetFromJson(json: string): OpenedDataset {
  const { summary, questions, classes } = JSON.parse(json) as OpenedDataset & { classes?: Class[] };
  return { summary, questions: classes ? questions.map(classRestorer(classes)) : questions };
}
