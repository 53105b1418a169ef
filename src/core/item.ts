// The record of one question in one arm: its steps, answer, flags and cost.
import { sum } from "./lists.ts";
import type { Missing } from "./ask.ts";
import type { Answer, Generated, Work } from "./model.ts";
import { isSameAnswer } from "./open-answer.ts";
import type { OptionId } from "./question.ts";

export const OUTCOMES = ["answered", "too-long", "too-many-options", "unparsed", "failed"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/**
 * - `tie`: an exact tie was settled by a seeded draw.
 * - `near-tie`: a choice hung on less than the noise in the model's logits.
 * - `tied-vote`: a vote was settled by summed probability.
 * - `unreliable`: a prompt was computed in pieces on a GPU that gets that wrong, or may.
 * - `max-tokens`: a chain of thought or a written reply was cut short.
 * - `missing-label`: a server did not list a label among its likeliest tokens.
 * - `unranked`: the least probable option was one of several with missing labels, and was drawn from among them.
 */
export const FLAGS = ["tie", "near-tie", "tied-vote", "unreliable", "max-tokens", "missing-label", "unranked"] as const;
export type Flag = (typeof FLAGS)[number];

interface StepOfShowing extends Missing {
  round: number;
  shown: OptionId[];
  /** The shown options whose text was hidden, if any. */
  masked?: OptionId[];
  /** Only where prompts are recorded. */
  prompt?: string;
}

/** One showing, and the probabilities read from the model. */
export interface AskStep extends StepOfShowing {
  kind: "ask";
  probabilities: number[];
  /** The share of the model's next-token probability that fell on the shown labels. Null where none was read. */
  labelMass: number | null;
  /** Where the options' texts were scored: each one's log-probability before any normalising, and its length. */
  logProbabilities?: number[];
  optionTokens?: number[];
}

/** Generated text. This step precedes the "ask" step of its showing. */
export interface GenerateStep extends StepOfShowing, Omit<Generated, "ids"> {
  kind: "generate";
  /** For a chain of thought, the label probabilities read after the chain. */
  probabilities?: number[];
  labelMass?: number;
  /** Only where prompts are recorded. */
  ids?: number[];
}

export type Step = AskStep | GenerateStep;

export interface Cost extends Work {
  calls: number;
  promptTokens: number;
  /** Absent if nothing was generated. */
  generatedTokens?: number;
}

/** One question in one arm. */
export interface Item {
  id: string;
  /** Index in the run's `questions`. */
  question: number;
  gold: OptionId | null;
  answer: OptionId | null;
  /** For a question with no options, these two replace `gold` and `answer`. */
  goldText?: string;
  answerText?: string;
  /** The answer's final probability, where the method has one. */
  confidence?: number;
  outcome: Outcome;
  /** Why there is no answer. */
  error?: string;
  flags: Flag[];
  steps: Step[];
  /** The method's explanation of its decision, as JSON. */
  trace?: object;
  cost: Cost;
}

/** Null where the set does not give the answer. */
export function isRight(item: Pick<Item, "gold" | "answer" | "goldText" | "answerText">): boolean | null {
  const { gold, answer, goldText, answerText } = item;
  if (goldText !== undefined) return answerText !== undefined && isSameAnswer(answerText, goldText);
  return gold === null ? null : answer === gold;
}

/** Whether the model saw the whole question and its reply, parsed or not, was computed reliably. */
export function isSound({ outcome, flags }: Pick<Item, "outcome" | "flags">): boolean {
  return (outcome === "answered" || outcome === "unparsed") && !flags.includes("unreliable");
}

export function noCost(): Cost {
  return { calls: 0, promptTokens: 0, computedTokens: 0, passes: 0, seconds: 0 };
}

/** A call's cost before any caching or prefix reuse. Continuations count as prompt tokens. */
export function costAsAsked(answer: Answer): Partial<Cost> {
  const continued = answer.kind === "continuations" ? sum(answer.scores.map(({ tokens }) => tokens)) : 0;
  const generatedTokens = answer.kind === "generate" ? answer.tokens : 0;
  return { calls: 1, promptTokens: answer.promptTokens + continued, generatedTokens };
}

/** Subtracts calls and tokens that `total` has counted twice. Computed tokens, passes and seconds are kept. */
export function removeCalls(total: Cost, { calls, promptTokens, generatedTokens = 0 }: Cost): void {
  addCost(total, { calls: -calls, promptTokens: -promptTokens, generatedTokens: -generatedTokens });
}

export function addCost(total: Cost, more: Partial<Cost>): void {
  for (const key of ["calls", "promptTokens", "computedTokens", "passes"] as const) total[key] += more[key] ?? 0;
  if (more.generatedTokens) total.generatedTokens = (total.generatedTokens ?? 0) + more.generatedTokens;
  // In whole microseconds, so that a total does not depend on the order of its parts.
  total.seconds = (Math.round(total.seconds * 1e6) + Math.round((more.seconds ?? 0) * 1e6)) / 1e6;
}
