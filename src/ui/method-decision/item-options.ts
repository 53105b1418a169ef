import { isSameAnswer } from "../../core/open-answer.ts";
import type { OptionId, Question } from "../../core/question.ts";
import { type ShownItem, traceOf } from "./group-steps.ts";

/** The options that an item's steps refer to. */
export interface Options {
  texts: readonly string[];
  gold: OptionId | null;
}

/** The question's options or, for an open-ended question, the sampled answers that served as options. */
export function optionsOf({ options, gold, goldText }: Question, item: ShownItem): Options {
  if (options.length > 0) return { texts: options, gold };
  const texts = (traceOf(item).candidates ?? []).map((one) => (typeof one === "string" ? one : one.answer));
  const right = texts.findIndex((text) => goldText !== undefined && isSameAnswer(text, goldText));
  return { texts, gold: right === -1 ? null : right };
}
