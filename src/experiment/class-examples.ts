// Gives the examples of a classification set its classes, whatever classes or labels their own file has.
import { counted } from "../core/format-text.ts";
import type { Class, Question } from "../core/question.ts";
import { checkNumbering, matchLabels } from "../datasets/classes/match-labels.ts";
import { joinFirst, quoted } from "../datasets/quote-for-messages.ts";

const NAMED_CLASSES = 3;

/** Leaves out the examples that are of none of the classes. `notes` says so. */
export function withClassesOf(
  classes: Class[],
  training: readonly Question[],
): { training: Question[]; notes: string[] } {
  const labelOf = ({ options, gold }: Question): string => options[gold ?? -1] ?? "";
  const labels = new Set(training.map(labelOf).filter(Boolean));
  const { indices, countedFrom } = matchLabels(labels, classes);
  if (countedFrom !== undefined) checkNumbering(labels, classes, "The file of examples");
  const options = classes.map(({ name }) => name);
  const unknown = [...labels].filter((label) => !indices.has(label));
  const note =
    `its examples have ${counted(unknown.length, "label")} that it lacks (${joinFirst(unknown.map(quoted), NAMED_CLASSES)}), ` +
    "and those examples are not used. To make them options, list all the classes (--classes).";
  return {
    training: training.flatMap((question) => {
      const gold = indices.get(labelOf(question));
      return gold === undefined ? [] : { ...question, options, gold, classes };
    }),
    notes: unknown.length > 0 ? [note] : [],
  };
}
