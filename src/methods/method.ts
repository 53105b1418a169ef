import type { z } from "zod";
import type { Ask, Distribution, Generate } from "../core/ask.ts";
import type { Flag } from "../core/item.ts";
import type { BlindQuestion, OptionId, Question } from "../core/question.ts";
import type { Random } from "../core/random.ts";

export type Scores = ReadonlyMap<OptionId, number>;

/** A method awaits `ask` and `generate`, and nothing else: that is how the runner knows when a wave of requests is complete. */
export interface Tools {
  ask: Ask;
  generate: Generate;
  random: Random;
  /** The option with the highest score. An exact tie is drawn and flagged, never given to the first. */
  best: (scores: Scores) => OptionId;
  /** The option with the lowest score, likewise. A missing label is below any that was listed. */
  worst: (scores: Distribution) => OptionId;
  flag: (flag: Flag) => void;
}

export interface Decision<Trace = object> {
  /** Text, where the question has no options. */
  answer: OptionId | string;
  /** The answer's final probability, where the method has one. */
  confidence?: number;
  /** How the method got there, as JSON. Stored with the item. */
  trace?: Trace;
}

/** A step over the whole set, before any single question is answered. */
export interface Fitting<Settings, Finding = object, Fitted = object> {
  /** `spare` questions are labelled, and neither scored nor examples. Null if these settings leave nothing to fit. */
  on(settings: Settings): "spare" | "scored" | null;
  /** The run is refused if a server leaves a label out of a showing that is studied. */
  needsEveryLabel?: boolean;
  /** Which of them to study. They come in a seeded order. Default: all. */
  choose?(questions: readonly BlindQuestion[]): BlindQuestion[];
  /** Each call of `fresh` gives tools whose draws start again. */
  study(question: BlindQuestion, fresh: () => Tools, settings: Settings): Promise<Decision<Finding>>;
  /** A question that the model could not take has no finding. A scored one has no `gold`. The result is JSON. */
  conclude(studied: readonly { id: string; finding: Finding | undefined; gold: OptionId | null }[]): Fitted;
}

/** What a method asks of its reading. */
export interface Needs {
  /** Default true: it works by changing the options shown, or their order. */
  listedOptions?: boolean;
  /** It needs more than the one answer that a model writes. */
  probabilities?: boolean;
  /** Where it suits only some: which, and why. */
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
  /** It shows every option, in the question's order, so that one like "all of the above" keeps its meaning. */
  keepsOptions?: boolean;
  /** It answers questions that have no options, and no others. */
  openEnded?: boolean;
  /** In place of the reading's. */
  examples?: "none" | "worked";
  /** Methods that are run before it, to be compared with. They share the settings that both have. */
  baselines?: string[];
  /** By setting, another method's name. Left null, the setting takes its value in the run, or else its default there. */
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
  /** For the statistics: the options still in after each round of exclusion. */
  survivors?(trace: Trace, optionIds: readonly OptionId[]): (readonly OptionId[])[];
  /** For the statistics: a second way of marking a question, such as "right in every rotation". */
  secondMark?: { title: string; holds(trace: Trace, truth: Pick<Question, "gold" | "goldText">): boolean };
}

/** Gives a method's code. Running and replay are handed one, so that their caller decides what may run. */
export type MethodResolver = (name: string) => Method;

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
