import { isSameAnswer } from "../../core/open-answer.ts";
import type { Question } from "../../core/question.ts";
import type { Options } from "./figures/figure-props.ts";
import { type ShownItem, traceOf } from "./group-steps.ts";

/** The question's own, or where it has none, the sampled answers that stood in for them. */
export function optionsOf({ options, gold, goldText }: Question, item: ShownItem): Options {
  if (options.length > 0) return { texts: options, gold };
  const texts = (traceOf(item).candidates ?? []).map((one) => (typeof one === "string" ? one : one.answer));
  const right = texts.findIndex((text) => goldText !== undefined && isSameAnswer(text, goldText));
  return { texts, gold: right === -1 ? null : right };
}
