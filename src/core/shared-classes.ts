// The questions of a classification set share their lists. JSON would repeat those, so they are written once.
import { getOrMake } from "./lists.ts";
import type { Class, Question } from "./question.ts";

type Listing = Pick<Question, "options" | "classes">;

/** Whether a list of options is all the classes, in order. Rows share their list, so it is compared once. */
const isWholeList = new WeakMap<Listing["options"], boolean>();

/** The question without its classes, and without its options unless it was resized or shuffled. */
export function withoutClasses<One extends Listing>(question: One): Partial<One> {
  const { classes, options } = question;
  if (!classes) return question;
  const areAll = getOrMake(
    isWholeList,
    options,
    () => options.length === classes.length && classes.every(({ name }, index) => name === options[index]),
  );
  return { ...question, classes: undefined, ...(areAll && { options: undefined }) };
}

/** Returns a function that undoes `withoutClasses`. */
export function classRestorer(classes: Class[]): <One extends Partial<Listing>>(question: One) => One & Listing {
  const names = classes.map(({ name }) => name);
  return (question) => ({ ...question, options: question.options ?? names, classes });
}
