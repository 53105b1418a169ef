// How a text to classify, its classes and its examples are shown.
import { getOrMake } from "../../core/lists.ts";
import type { Class } from "../../core/question.ts";
import type { PromptParts, ShownExample } from "./build-prompt.ts";

const CLASS_QUESTION = "Text: {stem}\nOptions:\n{options}";

/** A list of more classes than this is too long to repeat in each example. */
const MAX_REPEATED = 20;

const describedTexts = new WeakMap<readonly Class[], Map<string, string>>();

/**
 * Completes the parts of a prompt whose options are class names. All the classes, or many, are listed once before the
 * examples, where rows can share them. A contest of a few is listed after the text, which a row's contests then share.
 */
export function classificationParts(
  parts: Omit<PromptParts, "examples">,
  classes: readonly Class[],
  examplesFor: (optionCount: number) => readonly ShownExample[],
): PromptParts {
  const { stem, options: names } = parts.question;
  const texts = getOrMake(describedTexts, classes, () => new Map(classes.map((one) => [one.name, describe(one)])));
  const described = (some: readonly string[]): string[] => some.map((name) => texts.get(name) ?? name);
  const options = described(names);
  const listsOnce = names.length >= Math.min(classes.length, MAX_REPEATED + 1);
  const examples = listsOnce
    ? examplesFor(1).flatMap((example) => {
        // An example whose class is not listed has no answer to show.
        const gold = names.indexOf(example.options[0] ?? "");
        return gold < 0 ? [] : { ...example, options, gold };
      })
    : examplesFor(names.length).map((example) => ({ ...example, options: described(example.options) }));
  const template = { question: CLASS_QUESTION, ...parts.template };
  return { ...parts, template, examples, question: { stem, options }, listsOnce };
}

function describe({ name, description }: Class): string {
  return description === undefined ? name : `${name}: ${description}`;
}
