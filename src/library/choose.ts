import { z } from "zod";
import { InputError, ItemError } from "../core/errors.ts";
import { withoutFlagHints } from "../core/format-text.ts";
import type { Flag, Step } from "../core/item.ts";
import { at } from "../core/lists.ts";
import { parseExperiment } from "../experiment/schema.ts";
import { validate } from "../experiment/validation.ts";
import { confidenceOf } from "../methods/confidence.ts";
import { findMethod } from "../methods/registry.ts";
import { evaluate, type Evaluation, type GivenQuestion } from "../session/evaluate.ts";

export interface ChooseOptions extends Pick<Evaluation, "model" | "instruction" | "layout" | "seed"> {
  question: string;
  /** Options with the same text count as one: the first. */
  options: readonly string[];
  /** A name, or an object with a name, a reading and settings. Default "standard". */
  method?: NonNullable<Evaluation["methods"]>[number];
  /** Solved questions to show first. `answer` is an index into the example's `options`, which default to the question's. */
  examples?: readonly { question: string; options?: readonly string[]; answer: number }[];
  /** Makes the call reject with the signal's reason. */
  signal?: AbortSignal;
}

export interface Choice {
  /** An index into `options`, as are the options in `steps`. */
  answer: number;
  /** Null if no other option came into question. */
  runnerUp: number | null;
  /** From 0 to 1. Null if the method read no probabilities. */
  confidence: number | null;
  /** What the model was shown, and its probabilities or text. */
  steps: Step[];
  /** Reasons for doubt, such as "tie". */
  flags: Flag[];
}

const text = z.string().regex(/\S/, "cannot be blank.");
const texts = z.array(text).min(1);
const isModel = (given: unknown): boolean => typeof Reflect.get(Object(given) as object, "answer") === "function";

const chooseOptions = z.strictObject({
  model: z.custom(isModel, "must be a model, such as the awaited result of loadModel or connectServer."),
  question: text,
  options: texts,
  examples: z.array(z.strictObject({ question: text, options: texts.optional(), answer: z.int().min(0) })).optional(),
  signal: z.instanceof(AbortSignal, { error: "must be an AbortSignal." }).optional(),
  // The experiment's schema checks these.
  ...Object.fromEntries(["method", "instruction", "layout", "seed"].map((key) => [key, z.unknown().optional()])),
});

/** Has the model choose one option, by any method. Throws `ItemError` if it gives no answer, as for a prompt too long. */
export async function choose(given: ChooseOptions): Promise<Choice> {
  validate(chooseOptions, given, "choose");
  const { question, options: all, method = "standard", examples = [], ...settings } = given;
  // The caller may change its list while the model works.
  const firstIndices = new Map([...all.entries()].reverse().map(([index, option]) => [option, index]));
  const options = [...new Set(all)];
  const original = (option: number): number => firstIndices.get(at(options, option)) ?? option;
  const demos = examples.map((example, index) => toDemo({ ...example, options: example.options ?? all }, index));
  checkMethod(method);
  given.signal?.throwIfAborted();
  if (options.length === 1) return { answer: 0, runnerUp: null, confidence: 1, steps: [], flags: [] };

  const run = await evaluate({
    ...settings,
    questions: [{ stem: question, options }],
    demos,
    shots: demos.length,
    methods: [method],
    shuffle: false,
    skipReferring: false,
  });
  given.signal?.throwIfAborted();
  const item = at(at(run.arms, 0).items, 0);
  if (item.answer === null) {
    const outcome = item.outcome === "answered" ? "failed" : item.outcome;
    throw new ItemError(outcome, withoutFlagHints(item.error ?? "The method chose none of the options."));
  }
  const { runnerUp, confidence } = confidenceOf(item);
  return {
    answer: original(item.answer),
    runnerUp: runnerUp === null ? null : original(runnerUp),
    confidence,
    steps: item.steps.map((step) => ({
      ...step,
      shown: step.shown.map(original),
      ...(step.masked && { masked: step.masked.map(original) }),
      ...(step.missing && { missing: step.missing.map(original) }),
    })),
    flags: item.flags,
  };
}

function toDemo(example: Required<NonNullable<ChooseOptions["examples"]>[number]>, index: number): GivenQuestion {
  const options = [...new Set(example.options)];
  const right = example.options[example.answer];
  if (right === undefined) throw new InputError(`choose.examples[${index}].answer is past its last option.`);
  if (options.length < 2) throw new InputError(`choose.examples[${index}] needs two different options.`);
  return { stem: example.question, options, gold: options.indexOf(right) };
}

function checkMethod(method: ChooseOptions["method"]): void {
  const spec = at(parseExperiment({ methods: [method] }).methods, 0);
  if (findMethod(spec.name)?.fitting?.on(spec) !== "spare") return;
  throw new InputError(
    `With these settings ${spec.name} is fitted on labelled questions, which choose does not have. ` +
      "Fit it with evaluate, and give choose the value that was found.",
  );
}
