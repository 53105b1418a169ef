import { at, mean } from "../core/lists.ts";
import type { LabelsAnswer } from "../core/model.ts";
import { logSumExp, softmax } from "../core/probability.ts";
import type { OptionId } from "../core/question.ts";
import type { LabelProbabilities } from "./reading.ts";

/** Normalises the masses over the labels that are known. */
export function labelProbabilities(
  { logMasses, unlisted = [] }: LabelsAnswer,
  shown: readonly OptionId[],
): LabelProbabilities {
  const missing = unlisted.map((position) => at(shown, position));
  if (missing.length === shown.length) return { probabilities: shown.map(() => 0), labelMass: 0, missing };
  const known = logMasses.map((mass, position) => (unlisted.includes(position) ? -Infinity : mass));
  const logTotal = logSumExp(known);
  const found = { probabilities: softmax(known), labelMass: Math.exp(logTotal) };
  if (missing.length === 0) return found;
  return { ...found, missing, ceiling: Math.min(1, Math.exp(at(logMasses, at(unlisted, 0)) - logTotal)) };
}

/** Averages reads, ignoring any with no listed label. A label counts as missing only if every other read lacks it. */
export function meanOfReads(reads: readonly LabelProbabilities[]): LabelProbabilities {
  const telling = reads.filter(({ probabilities, missing }) => missing?.length !== probabilities.length);
  const [first] = telling;
  if (!first) {
    const { probabilities, labelMass, missing } = at(reads, 0);
    return { probabilities, labelMass, missing };
  }
  const missing = first.missing?.filter((option) => telling.every((read) => read.missing?.includes(option))) ?? [];
  return {
    probabilities: first.probabilities.map((_, index) => mean(telling.map((read) => at(read.probabilities, index)))),
    labelMass: mean(reads.map(({ labelMass }) => labelMass)),
    ...(missing.length > 0 && { missing, ceiling: mean(telling.map(({ ceiling = 0 }) => ceiling)) }),
  };
}
