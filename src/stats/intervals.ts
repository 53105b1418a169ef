import { mean, sum } from "../core/lists.ts";

/** The normal quantile for 95%, two-sided. */
export const Z = 1.959963984540054;

export type Interval = [low: number, high: number];

/** `widening` is a continuity correction, in answers. */
function wilson(share: number, count: number, widening: number): Interval {
  const pseudo = (Z * Z) / count;
  const end = (side: -1 | 1): number => {
    const moved = Math.min(1, Math.max(0, share + (side * widening) / count));
    const half = Z * Math.sqrt((moved * (1 - moved)) / count + pseudo / (4 * count));
    return (moved + pseudo / 2 + side * half) / (1 + pseudo);
  };
  return [share === 0 ? 0 : Math.max(0, end(-1)), share === 1 ? 1 : Math.min(1, end(1))];
}

/**
 * An interval for accuracy, from each question's share of right answers over `repeats` tries. This is Wilson's interval
 * at the effective sample size. With repeats that size is estimated, so a continuity correction is added.
 */
export function accuracyInterval(shares: readonly number[], repeats: number): Interval {
  const accuracy = mean(shares);
  if (repeats === 1) return wilson(accuracy, shares.length, 0);
  // A small sample can miss questions that are always wrong or always right, so one of each is added.
  const worth = (accuracy * (1 - accuracy)) / variance([...shares, 0, 1]);
  return wilson(accuracy, shares.length * Math.min(repeats, Math.max(1, worth)), 0.5);
}

/**
 * Bonett and Price's interval for a paired difference, from each question's difference: Wald's, after adding one
 * question that is fixed and one that is broken.
 */
export function differenceInterval(differences: readonly number[], z = Z): Interval {
  const padded = [...differences, 1, -1];
  const half = z * Math.sqrt(variance(padded) / padded.length);
  return [Math.max(-1, mean(padded) - half), Math.min(1, mean(padded) + half)];
}

export function variance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / values.length;
}
