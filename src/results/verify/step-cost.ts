import type { Cost, Step } from "../../core/item.ts";
import { sum } from "../../core/lists.ts";

/** The part of an item's cost that follows from its steps. */
export function costOfSteps(steps: readonly Step[]): Pick<Cost, "calls" | "generatedTokens"> {
  const calls = sum(steps.map((step, index) => callsFor(step, steps[index - 1])));
  const generatedTokens = sum(steps.map((step) => (step.kind === "generate" ? step.tokens : 0)));
  return { calls, ...(generatedTokens > 0 && { generatedTokens }) };
}

function callsFor(step: Step, before: Step | undefined): number {
  if (step.kind === "generate") return step.probabilities ? 2 : 1;
  // A step that only aggregates chains of thought, or records a written answer, is not a call.
  const sumsUpChains = before?.kind === "generate" && before.probabilities !== undefined;
  const isWritten = step.labelMass === null && step.logProbabilities === undefined;
  return sumsUpChains || isWritten ? 0 : 1;
}
