// What a method can ask of the model: probabilities for some options, or generated text.
import type { OptionId } from "./question.ts";

/** One presentation of a question: which options, in which order. */
export interface Showing {
  options: readonly OptionId[];
  /** The method's round, for the record. Default 0. */
  round?: number;
  /** Replaces the experiment's instruction, whose opening is `{task}` here and whose closing is `{format}`. */
  instruction?: string;
  /** Options that keep their label and place, but whose text is shown as [MASK]. */
  masked?: readonly OptionId[];
  /** The start of the model's reply. The answer cue follows it, and no examples are shown. */
  reasoning?: string;
  /** For a question with no options of its own: the text of each option, by id. */
  texts?: readonly string[];
}

/** A request for generated text. */
export interface Writing extends Showing {
  /** A free `reply`, a `chain` of thought, or the `answer` that follows the chain given as `reasoning`. */
  form: "reply" | "chain" | "answer";
  maxTokens: number;
  /** Default 0, which is greedy. */
  temperature?: number;
  /** Numbers the sampled texts. Methods that ask for the same sample get the same text. */
  sample?: number;
  /** Text to put under the question. */
  aside?: string;
}

/** Labels that a server left out of its list of likeliest tokens. */
export interface Missing {
  /** The options whose label was not listed, if any. Their probability is unknown, and is written as 0. */
  missing?: OptionId[];
  /** The highest probability that a missing option could have. Absent if every label is missing. */
  ceiling?: number;
}

/** Each shown option's probability, in the order shown. They sum to 1. */
export type Distribution = ReadonlyMap<OptionId, number> & Missing;

export type Ask = (showing: Showing) => Promise<Distribution>;

export type Generate = (writing: Writing) => Promise<string>;
