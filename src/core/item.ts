// The record of one question in one arm: its steps, answer, flags and cost.
import type { z } from "zod";
import type { itemSchema } from "./item-schema.ts";
import { sum } from "./lists.ts";
import type { Answer } from "./model.ts";
import { isSameAnswer } from "./open-answer.ts";

/** One question in one arm. */
export type Item = z.output<typeof itemSchema>;
export type Outcome = Item["outcome"];
export type Flag = Item["flags"][number];
export type Cost = Item["cost"];
export type Step = Item["steps"][number];
/** One showing, and the probabilities read from the model. */
export type AskStep = Extract<Step, { kind: "ask" }>;
/** Generated text. This step precedes the "ask" step of its showing. */
export type GenerateStep = Extract<Step, { kind: "generate" }>;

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
