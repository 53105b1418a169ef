// Any method's confidence and second choice, worked out from what its item records.
import { z } from "zod";
import type { AskStep, Item } from "../core/item.ts";
import { at, groupBy } from "../core/lists.ts";
import { isSameAnswer } from "../core/open-answer.ts";
import { finiteLog, softmax } from "../core/probability.ts";
import type { OptionId } from "../core/question.ts";
import { distributionOf } from "../core/unlisted-labels.ts";
import { meanProbabilities } from "./cyclic.ts";
import type { Scores } from "./method.ts";

export interface Confidence {
  /** The likeliest option but the answer. Null if no other has any probability, or the question has no options. */
  runnerUp: OptionId | null;
  /** From 0 to 1. Null if there is no answer, or nothing to go by: a single written reply has no probability. */
  confidence: number | null;
}

type Decided = Pick<Item, "answer" | "answerText" | "confidence" | "steps" | "trace">;

const prideTrace = z.object({ debiased: z.array(z.number()) });
const majorityTrace = z.object({ candidates: z.array(z.object({ answer: z.string(), votes: z.number() })) });
const eotOpenTrace = z.object({ candidates: z.array(z.string()) });

/** A confidence that the method gave is kept. Otherwise it is the answer's share of `combineShowings`. */
export function confidenceOf(item: Decided): Confidence {
  const { answer, answerText, steps, trace } = item;
  if (answerText !== undefined) return { runnerUp: null, confidence: openEndedConfidence(item, answerText) };
  if (answer === null) return { runnerUp: null, confidence: null };

  const asks = steps.filter((step) => step.kind === "ask");
  const debiased = trace && "debiased" in trace ? prideTrace.safeParse(trace).data?.debiased : undefined;
  const shares = debiased ? new Map(debiased.entries()) : combineShowings(asks, answer);
  const rivals = [...shares].filter(([option, share]) => option !== answer && share > NEGLIGIBLE);
  const runnerUp = rivals.sort(([, a], [, b]) => b - a)[0]?.[0] ?? null;

  // A written reply, and an option that is the only one left unmasked, have a probability of 1 that says nothing.
  const wasRead = asks.some((step) => (step.labelMass ?? step.logProbabilities) !== undefined);
  const last = asks.at(-1);
  const isHollow = item.confidence === 1 && (!wasRead || (last && unmasked(last).length === 1));
  if (item.confidence !== undefined && !isHollow) return { runnerUp, confidence: item.confidence };
  const wasRepeated = new Set(asks.map(contestKey)).size < asks.length;
  if (wasRead || wasRepeated) return { runnerUp, confidence: shares.get(answer) ?? null };
  return { runnerUp: null, confidence: null };
}

/** What is left of a probability of 0 after `finiteLog`. */
const NEGLIGIBLE = 1e-300;

/**
 * One probability for each option, from showings that may each hold only some. Showings of the same options in one round
 * are averaged. Going back from the last round, each option is then rated by its odds against the best rated option that
 * it met. If the model's preferences do not depend on what else is shown, this is what one showing of all would give.
 */
function combineShowings(asks: readonly AskStep[], answer: OptionId): Scores {
  const logOdds = new Map([[answer, 0]]);
  const contests = [...groupBy(asks, contestKey).values()].reverse().sort((a, b) => at(b, 0).round - at(a, 0).round);
  for (const showings of contests) {
    const probabilities = [...meanProbabilities(showings.map(distributionOf), unmasked(at(showings, 0)))];
    const [anchor] = probabilities.filter(([option]) => logOdds.has(option)).sort(([, a], [, b]) => b - a);
    if (!anchor) continue;
    const offset = (logOdds.get(anchor[0]) ?? 0) - finiteLog(anchor[1]);
    for (const [option, probability] of probabilities) {
      if (!logOdds.has(option)) logOdds.set(option, offset + finiteLog(probability));
    }
  }
  if (logOdds.size === 1) return new Map();
  const shares = softmax([...logOdds.values()]);
  return new Map([...logOdds.keys()].map((option, index) => [option, at(shares, index)]));
}

function contestKey(step: AskStep): string {
  return `${step.round} ${unmasked(step)
    .sort((a, b) => a - b)
    .join()}`;
}

function unmasked({ shown, masked = [] }: AskStep): OptionId[] {
  return shown.filter((option) => !masked.includes(option));
}

/** The answer's share of the sampled answers, or its probability among them as options. */
function openEndedConfidence({ confidence, steps, trace }: Decided, answerText: string): number | null {
  if (confidence !== undefined) return confidence;
  const voted = majorityTrace.safeParse(trace).data?.candidates;
  if (voted?.length) {
    const votes = voted.find(({ answer }) => isSameAnswer(answer, answerText))?.votes ?? 0;
    return votes / voted.reduce((total, candidate) => total + candidate.votes, 0);
  }
  const candidates = eotOpenTrace.safeParse(trace).data?.candidates;
  if (!candidates) return null;
  const answer = candidates.findIndex((candidate) => isSameAnswer(candidate, answerText));
  if (answer < 0) return 0;
  return candidates.length === 1 ? 1 : confidenceOf({ answer, steps }).confidence;
}
