import { sum } from "../core/lists.ts";
import { logSumExp } from "../core/probability.ts";
import type { Random } from "../core/random.ts";

const SIGN_FLIPS = 9_999;
/** Beyond these limits the exact test would take seconds, so sign patterns are sampled instead. */
const MAX_DENOMINATOR = 1000;
const MAX_ADDITIONS = 3e8;
/** By Hoeffding's bound, a total exceeds this many standard deviations with a probability under 1e-21. */
const REACH = 10;
/** Sums of thirds or tenths that are equal can differ in their last bits. */
const ROUNDING = 1e-9;

/** McNemar's exact test, two-sided. */
export function mcNemar(fixed: number, broken: number): number {
  const changed = fixed + broken;
  // Binomial terms in logs: 2 ** -changed underflows from 1,075 on.
  let logTerm = -changed * Math.LN2;
  const logTerms = [logTerm];
  for (let count = 1; count <= Math.min(fixed, broken); count++) {
    logTerm += Math.log((changed - count + 1) / count);
    logTerms.push(logTerm);
  }
  return Math.min(1, 2 * Math.exp(logSumExp(logTerms)));
}

/** The sign-flip test: the probability that random signs give a total at least as far from zero as the observed one. */
export function signFlip(differences: readonly number[], random: Random): number {
  const changed = differences.filter((difference) => difference !== 0);
  return exactSignFlip(changed) ?? sampledSignFlip(changed, random);
}

/** Differences are multiples of one fraction, so the possible totals can be enumerated. Null if there are too many. */
function exactSignFlip(changed: readonly number[]): number | null {
  const denominator = commonDenominator([...new Set(changed)]);
  if (denominator === null) return null;
  const steps = changed.map((difference) => Math.round(Math.abs(difference) * denominator));
  const reach = Math.min(sum(steps), Math.ceil(REACH * Math.sqrt(sum(steps.map((step) => step ** 2)))));
  if (steps.length * reach > MAX_ADDITIONS) return null;

  // The probability of each total from zero up. Negative totals are symmetric.
  const size = reach + denominator + 1;
  let [chances, next] = [new Float64Array(size), new Float64Array(size)];
  chances[0] = 1;
  for (const step of steps) {
    for (let total = 0; total <= reach; total++) {
      next[total] = ((chances[Math.abs(total - step)] ?? 0) + (chances[total + step] ?? 0)) / 2;
    }
    [chances, next] = [next, chances];
  }
  const observed = Math.round(Math.abs(sum(changed)) * denominator);
  return observed === 0 ? 1 : Math.min(1, 2 * sum(chances.subarray(observed)));
}

function commonDenominator(fractions: readonly number[]): number | null {
  for (let denominator = 1; denominator <= MAX_DENOMINATOR; denominator++) {
    const isWhole = (one: number): boolean => Math.abs(one * denominator - Math.round(one * denominator)) < ROUNDING;
    if (fractions.every(isWhole)) return denominator;
  }
  return null;
}

function sampledSignFlip(changed: readonly number[], random: Random): number {
  const observed = Math.abs(sum(changed));
  let asFar = 0;
  for (let flip = 0; flip < SIGN_FLIPS; flip++) {
    let total = 0;
    for (const difference of changed) total += random.below(2) === 0 ? difference : -difference;
    if (Math.abs(total) >= observed - ROUNDING) asFar++;
  }
  return (asFar + 1) / (SIGN_FLIPS + 1);
}

/** Holm's step-down correction. */
export function holm(ps: readonly number[]): number[] {
  const stepped = ps.toSorted((a, b) => a - b).map((p, rank) => ({ p, scaled: p * (ps.length - rank) }));
  return ps.map((own) => Math.min(1, Math.max(...stepped.filter(({ p }) => p <= own).map(({ scaled }) => scaled))));
}
