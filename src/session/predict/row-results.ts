// What is kept of each answered row, and how it is stored so that a stopped prediction resumes.
import { z } from "zod";
import { FLAGS, OUTCOMES } from "../../core/item-schema.ts";
import type { Item } from "../../core/item.ts";
import { at, groupsOf } from "../../core/lists.ts";
import type { Question } from "../../core/question.ts";
import { confidenceOf } from "../../methods/confidence.ts";
import { roundConfidence } from "../../stats/confidence-curve.ts";
import type { AnswerStore } from "../../storage/answer-store.ts";

const READ_AT_ONCE = 2000;

const resultSchema = z.object({
  answer: z.string().nullable(),
  runnerUp: z.string().nullable(),
  confidence: z.number().nullable(),
  outcome: z.enum(OUTCOMES),
  error: z.string().optional(),
  flags: z.array(z.enum(FLAGS)),
  calls: z.number(),
});

/** It has none of the item's steps, so its size does not grow with the method's calls. */
export type RowResult = z.output<typeof resultSchema>;

export function toRowResult(item: Item, { options }: Question): RowResult {
  const { runnerUp, confidence } = confidenceOf(item);
  const { answer, answerText = null, outcome, error, flags, cost } = item;
  return {
    answer: answer === null ? answerText : at(options, answer),
    runnerUp: runnerUp === null ? null : at(options, runnerUp),
    confidence: confidence === null ? null : roundConfidence(confidence),
    ...{ outcome, error, flags, calls: cost.calls },
  };
}

/** Results are kept in the answer cache, and evicted as its replies are. `scope` is a hash of all that they depend on. */
export function resultKey(scope: string, { id }: Question): string {
  return `row ${scope} ${id}`;
}

/** A damaged result counts as missing. */
export async function loadResults(
  store: AnswerStore,
  scope: string,
  questions: readonly Question[],
): Promise<(RowResult | undefined)[]> {
  const results = [];
  for (const batch of groupsOf(questions, READ_AT_ONCE)) {
    const stored = await store.get<unknown>(batch.map((question) => resultKey(scope, question)));
    results.push(...stored.map((value) => (value === undefined ? undefined : resultSchema.safeParse(value).data)));
  }
  return results;
}
