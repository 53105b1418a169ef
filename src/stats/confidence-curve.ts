// Accuracy against the share of answers kept, when the least confident are set aside.
import { at } from "../core/lists.ts";

/** The curve has a point for each twentieth of the answers. */
const STEPS = 20;

export interface CurvePoint {
  /** The answers with at least this confidence are kept. */
  confidence: number;
  kept: number;
  share: number;
  accuracy: number;
}

/** From few answers kept to all. Answers of equal confidence are kept together, so a share can be skipped. */
export function confidenceCurve(answers: readonly { confidence: number; isRight: boolean }[]): CurvePoint[] {
  const ranked = answers.toSorted((a, b) => b.confidence - a.confidence);
  const points: CurvePoint[] = [];
  let [right, stepsReached] = [0, 0];
  for (const [index, { confidence, isRight }] of ranked.entries()) {
    right += Number(isRight);
    const kept = index + 1;
    const steps = Math.floor((STEPS * kept) / ranked.length);
    if (steps === stepsReached || (kept < ranked.length && at(ranked, kept).confidence === confidence)) continue;
    stepsReached = steps;
    points.push({ confidence, kept, share: kept / ranked.length, accuracy: right / kept });
  }
  return points;
}

/** A confidence as it is shown and compared with a minimum. Further digits would be the engine's noise. */
export function roundConfidence(confidence: number): number {
  return Number(confidence.toFixed(4));
}
