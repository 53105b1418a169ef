// A reading turns one showing of a question into a probability for each option.
import type { z } from "zod";
import type { Missing } from "../core/ask.ts";
import type { Flag } from "../core/item.ts";
import type { ContinuationScore, Generated, GenerateRequest, Prompt } from "../core/model.ts";
import type { PromptParts } from "./prompts/build-prompt.ts";

export interface LabelProbabilities extends Missing {
  /** In the order shown. They sum to 1, unless every label is missing. */
  probabilities: number[];
  /** The share of the model's next-token probability that fell on the shown labels. */
  labelMass: number;
}

/** Each async tool makes one request to the model, and rejects with an `ItemError` if the model cannot take it. */
export interface ReadingTools {
  /** Reads the labels' probabilities at the end of a prompt, and records them on the `after` generation, if given. */
  labels: (prompt: Prompt, after?: Generated) => Promise<LabelProbabilities>;
  continuations: (prompt: Prompt, continuations: string[]) => Promise<ContinuationScore[]>;
  /** The generated text is recorded as a step, even if the reading then fails. */
  generate: (request: Omit<GenerateRequest, "kind" | "seed">, sample?: number) => Promise<Generated>;
  /** The index of the option that a written reply gives as its answer, if it gives one. */
  answerIn: (reply: string, options: readonly string[]) => number | null;
  flag: (flag: Flag) => void;
}

export interface ReadingResult extends Omit<LabelProbabilities, "labelMass"> {
  /** Null where no label's probability was read. */
  labelMass: number | null;
  /** Where the options' texts were scored: each one's score, before any normalising. */
  scores?: ContinuationScore[];
  /** The prompt that the probabilities were read from, if there is just one. */
  prompt?: Prompt;
}

export interface Reading<Settings extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  /** One plain sentence. */
  summary: string;
  /** Every setting has a default and a description. An experiment lists them among the method's settings. */
  settings: Settings;
  /** `worked` examples have a rationale, and `complex` ones are those with the most steps in it. */
  examples: "none" | "plain" | "worked" | "complex";
  /** False where the prompt lists no options, so that their number has no limit. */
  listsOptions: boolean;
  /** False if the reading only gives 1 for the answer and 0 for the rest. */
  givesProbabilities: boolean;
  /** For readings that read labels: a sample prompt with the same ending, used to check the labels before a run. */
  labelsPrompt?: (showing: PromptParts) => Prompt;
  /** Must call a tool before awaiting anything, and must await only tools, so that the runner can form waves. */
  read(showing: PromptParts, tools: ReadingTools, settings: z.output<Settings>): Promise<ReadingResult>;
}

/** Infers the type of a reading's settings from its schema. */
export function defineReading<Settings extends z.ZodObject>(reading: Reading<Settings>): Reading<Settings> {
  return reading;
}
