/** log(sum(exp(values))), without overflow. */
export function logSumExp(values: ArrayLike<number>): number {
  let largest = -Infinity;
  // Indexed, since an iterator is several times slower over a whole vocabulary.
  for (let index = 0; index < values.length; index++) largest = Math.max(largest, values[index] ?? NaN);
  let total = 0;
  for (let index = 0; index < values.length; index++) total += Math.exp((values[index] ?? NaN) - largest);
  return largest + Math.log(total);
}

/** Shares that sum to 1, in proportion to exp(values). */
export function softmax(values: readonly number[]): number[] {
  const logTotal = logSumExp(values);
  return values.map((value) => Math.exp(value - logTotal));
}

/** A logarithm that stays finite for a probability that has underflowed to 0. */
export function finiteLog(probability: number): number {
  return Math.log(Math.max(probability, Number.MIN_VALUE));
}
