// Runs a method on one question, with a real model or in a replay.
import { ItemError, MethodError, messageOf } from "../core/errors.ts";
import type { Item } from "../core/item.ts";
import type { BlindQuestion } from "../core/question.ts";
import { createTools, type ToolSources } from "./create-tools.ts";
import type { Decision, Method, Tools } from "./method.ts";

export type ItemResult = Pick<
  Item,
  "outcome" | "answer" | "answerText" | "confidence" | "error" | "errorLine" | "trace"
>;

/** A method's job on one question: deciding it, or studying it for fitting. */
export type MethodTask = (question: BlindQuestion, fresh: () => Tools) => Promise<Decision>;

export function createDecideTask(
  method: Method,
  settings: Record<string, unknown>,
  fitted: object | undefined,
): MethodTask {
  return (question, fresh) => method.decide(question, fresh(), settings, fitted);
}

/** `faults` are unexpected errors: any but an `ItemError`. */
export async function runMethod(
  task: MethodTask,
  question: BlindQuestion,
  sources: Omit<ToolSources, "questionId">,
): Promise<{ result: ItemResult; faults: unknown[] }> {
  const calls: Promise<unknown>[] = [];
  const track = <T>(call: Promise<T>): Promise<T> => {
    calls.push(call);
    return call;
  };
  const fresh = (): Tools =>
    createTools({
      ...sources,
      questionId: question.id,
      hasClasses: question.hasClasses,
      ask: (showing) => track(sources.ask(showing)),
      generate: (writing) => track(sources.generate(writing)),
    });

  const errors: unknown[] = [];
  let result: ItemResult;
  try {
    const { answer, ...rest } = await task(question, fresh);
    if (typeof answer !== "string" && !question.optionIds.includes(answer)) {
      throw new Error(`The method answered ${answer}, which is none of the question's options.`);
    }
    const given = typeof answer === "string" ? { answer: null, answerText: answer } : { answer };
    result = { outcome: "answered", ...given, ...rest };
  } catch (error) {
    errors.push(error);
    result = { outcome: error instanceof ItemError ? error.outcome : "failed", answer: null, error: messageOf(error) };
    if (error instanceof MethodError) {
      sources.flag("method-error");
      if (error.line !== undefined) result.errorLine = error.line;
    }
  }
  // After one call fails, the round's other calls are still pending and may start more. Wait for them all.
  for (const call of calls) await call.catch((error: unknown) => errors.push(error));
  return { result, faults: errors.filter((error) => !(error instanceof ItemError)) };
}
