import type { z } from "zod";
import type { Flag } from "../core/item.ts";
import type { Missing } from "../core/ask.ts";
import type { ContinuationScore, Generated, GenerateRequest, Prompt } from "../core/model.ts";
import type { PromptParts } from "./prompts/build-prompt.ts";

export interface LabelProbabilities extends Missing {
  /** In the order shown. They sum to 1, unless every label is missing. */
  probabilities: number[];
  /** The share of the model's next-token probability that fell on the shown labels. */
  labelMass: number;
}

/** Each call is one request to the model, and rejects with an `ItemError` where the model cannot take it. */
export interface ReadingTools {
  /** Reads the showing's labels at the end of a prompt. If that is `after` a generation, they are recorded with it. */
  labels: (prompt: Prompt, after?: Generated) => Promise<LabelProbabilities>;
  continuations: (prompt: Prompt, continuations: string[]) => Promise<ContinuationScore[]>;
  /** What it writes is recorded as a step, even if the reading then fails. */
  generate: (request: Omit<GenerateRequest, "kind" | "seed">, sample?: number) => Promise<Generated>;
  /** The index of the option that a written reply gives as its answer, if it gives one. */
  answerIn: (reply: string, options: readonly string[]) => number | null;
  flag: (flag: Flag) => void;
}

export interface ReadingResult extends Missing {
  /** In the order shown. They sum to 1, unless every label is missing. */
  probabilities: number[];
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
  /** Every setting has a default and a description. In an experiment they stand beside the method's. */
  settings: Settings;
  /** `worked` examples have a rationale, and `complex` ones are those with the most steps in it. */
  examples: "none" | "plain" | "worked" | "complex";
  /** False where the prompt lists no options, so that their number has no limit. */
  listsOptions: boolean;
  /** False where all it gives is 1 for the answer, and 0 for the rest. */
  givesProbabilities: boolean;
  /** A prompt that ends as those do from which it reads labels, if it reads any. It is checked before a run. */
  labelsPrompt?: (showing: PromptParts) => Prompt;
  /** Turns one showing into probabilities. It calls a tool before it awaits anything, and awaits only tools. */
  read(showing: PromptParts, tools: ReadingTools, settings: z.output<Settings>): Promise<ReadingResult>;
}

/** Infers the type of a reading's settings from its schema. */
export function defineReading<Settings extends z.ZodObject>(reading: Reading<Settings>): Reading<Settings> {
  return reading;
}
