import { getOrMake } from "./lists.ts";

/** An option's identity: its index in the question. Texts can repeat, and letters change from showing to showing. */
export type OptionId = number;

/** One class of a classification set. */
export interface Class {
  name: string;
  /** Shown to the model after the name. */
  description?: string;
  /** What stands for the class in a file's class column, if not its name or its place in the list. */
  label?: string;
}

export interface Question {
  id: string;
  stem: string;
  options: string[];
  /** The right answer, or null where the set does not give it. */
  gold: OptionId | null;
  subject: string | null;
  /** The set's own reasoning, where it gives any. */
  rationale?: string;
  /** The right answer of a question that has no options. */
  goldText?: string;
  /**
   * Set if this is a text to classify: all the classes of its set. `options` has their names, or some of them if it was
   * resized. A set's questions share both lists, so neither may be changed.
   */
  classes?: Class[];
  /** The file's other cells, such as a difficulty, by column. No model sees them, and no pin or link holds them. */
  columns?: Record<string, string>;
}

export interface LabelledQuestion extends Question {
  gold: OptionId;
}

/** What a method may know of a question, which excludes the right answer. */
export interface BlindQuestion {
  id: string;
  optionIds: readonly OptionId[];
  /** Set if the options are the classes of a classification set. */
  hasClasses?: true;
}

export function isLabelled(question: Question): question is LabelledQuestion {
  return question.gold !== null;
}

export function blind({ id, options, classes }: Question): BlindQuestion {
  return { id, optionIds: options.map((_, index) => index), ...(classes && { hasClasses: true }) };
}

export function hasAnswer({ gold, goldText }: Question): boolean {
  return gold !== null || goldText !== undefined;
}

/** The texts of a classification set share one list of options, which is measured once. */
const longestOptions = new WeakMap<readonly string[], { most: number; count: number }>();

/** The score of always picking the longest option. Options of equal length share the point. */
export function longestScore({ options, gold, classes }: Question): number {
  const measure = (): { most: number; count: number } => {
    const most = options.reduce((length, text) => Math.max(length, text.length), 0);
    return { most, count: options.filter(({ length }) => length === most).length };
  };
  const { most, count } = classes ? getOrMake(longestOptions, options, measure) : measure();
  return options[gold ?? -1]?.length === most ? 1 / count : 0;
}
