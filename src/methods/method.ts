import type { z } from "zod";
import type { Ask, Distribution, Generate } from "../core/ask.ts";
import type { Flag } from "../core/item.ts";
import type { BlindQuestion, OptionId, Question } from "../core/question.ts";
import type { Random } from "../core/random.ts";

export type Scores = ReadonlyMap<OptionId, number>;

/** A method must await only `ask` and `generate`, so that the runner can tell when a wave of requests is complete. */
export interface Tools {
  ask: Ask;
  generate: Generate;
  random: Random;
  /** Only for a text to classify: draws that are the same for every text. */
  sharedRandom?: Random;
  /** The option with the highest score. An exact tie is drawn and flagged, never given to the first. */
  best: (scores: Scores) => OptionId;
  /** The option with the lowest score, with ties drawn as in `best`. A missing label ranks below every listed one. */
  worst: (scores: Distribution) => OptionId;
  flag: (flag: Flag) => void;
}

export interface Decision<Trace = object> {
  /** Text, where the question has no options. */
  answer: OptionId | string;
  /** The answer's final probability, where the method has one. */
  confidence?: number;
  /** How the method reached its answer, as JSON. Stored with the item. */
  trace?: Trace;
}

/** A step over the whole set, before any single question is answered. */
export interface Fitting<Settings, Finding = object, Fitted = object> {
  /** `spare` questions are labelled, and neither scored nor examples. Null if these settings leave nothing to fit. */
  on(settings: Settings): "spare" | "scored" | null;
  /** The run is refused if a server leaves a label out of a showing that is studied. */
  needsEveryLabel?: boolean;
  /** Picks the questions to study from a list in seeded order. Default: all. */
  choose?(questions: readonly BlindQuestion[]): BlindQuestion[];
  /** Each call of `fresh` returns tools with newly seeded random generators. */
  study(question: BlindQuestion, fresh: () => Tools, settings: Settings): Promise<Decision<Finding>>;
  /** `finding` is undefined for an unanswered question, and `gold` is null for a scored question. Returns JSON. */
  conclude(studied: readonly { id: string; finding: Finding | undefined; gold: OptionId | null }[]): Fitted;
}

/** What a method requires of its reading. */
export interface Needs {
  /** The prompt must list the options, because the method changes them or their order. Default true. */
  listedOptions?: boolean;
  /** The method needs every option's probability, not just a written answer. */
  probabilities?: boolean;
  /** Restricts the method to these readings, with the reason. */
  only?: { readings: string[]; because: string };
}

export interface Method<Settings extends z.ZodObject = z.ZodObject, Trace = object, Fitted = object> {
  name: string;
  title: string;
  /** One plain sentence. */
  summary: string;
  /** Every setting has a default and a description. The form, the flags and validation all come from here. */
  settings: Settings;
  needs?: Needs;
  /** The method shows every option in the original order, so "all of the above" keeps its meaning. */
  keepsOptions?: boolean;
  /** The method is only for questions that have no options. */
  openEnded?: boolean;
  /** Overrides the reading's kind of examples. */
  examples?: "none" | "worked";
  /** Methods to add to the run as baselines. They copy any settings that they share with this method. */
  baselines?: string[];
  /** Maps a setting to another method's name. If null, the setting copies that method's value or default. */
  inherits?: Record<string, string>;
  fitting?: Fitting<z.output<Settings>, object, Fitted>;
  /** The most options that one showing will hold. Default: all of them. */
  largestShowing?(optionCount: number, settings: z.output<Settings>): number;
  decide(
    question: BlindQuestion,
    tools: Tools,
    settings: z.output<Settings>,
    fitted?: Fitted,
  ): Promise<Decision<Trace>>;
  /** For the statistics: the options remaining after each round of exclusion. */
  survivors?(trace: Trace, optionIds: readonly OptionId[]): (readonly OptionId[])[];
  /** For the statistics: a second way of marking a question, such as "right in every rotation". */
  secondMark?: { title: string; holds(trace: Trace, truth: Pick<Question, "gold" | "goldText">): boolean };
}

/** Gives a method's code. Running and replay are handed one, so that their caller decides what may run. */
export type MethodResolver = (name: string) => Method;

/** For replay. Undefined if the method's code is unknown, or the user has not agreed to run it. */
export type MethodLookup = (name: string) => Method | undefined;

/** Infers the type of a method's settings from its schema, and that of its trace from `decide`. */
export function defineMethod<
  Settings extends z.ZodObject,
  Trace extends object = object,
  Fitted extends object = object,
>(method: Method<Settings, Trace, Fitted>): Method<Settings, Trace, Fitted> {
  return method;
}

/** The option with the highest probability, and that probability. */
export function likeliest(
  probabilities: Scores,
  { best }: Pick<Tools, "best">,
): { answer: OptionId; confidence: number } {
  const answer = best(probabilities);
  return { answer, confidence: probabilities.get(answer) ?? 0 };
}
