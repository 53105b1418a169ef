// The standard normal distribution, two-sided.

/** From this z on, the continued fraction converges quickly and the series loses precision. */
const FAR = 3;
const TERMS = 60;
/** Beyond this z, the tail probability underflows to 0. */
const LARGEST = 40;

/** The chance of lying further than `z` from zero. */
export function pFromZ(z: number): number {
  const density = Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (z < FAR) {
    let series = 0;
    for (let term = TERMS; term > 0; term--) series = 1 + (series * z * z) / (2 * term + 1);
    return 1 - 2 * density * z * series;
  }
  let fraction = z;
  for (let term = TERMS; term > 0; term--) fraction = z + term / fraction;
  return (2 * density) / fraction;
}

/** The inverse of `pFromZ`. */
export function zFromP(p: number): number {
  return bisect(LARGEST, 1e-12, (z) => pFromZ(z) > p);
}

/** The smallest value from 0 to `high` that is not too low, to within `tolerance`. */
export function bisect(high: number, tolerance: number, isTooLow: (value: number) => boolean): number {
  let low = 0;
  while (high - low > tolerance) {
    const middle = (low + high) / 2;
    [low, high] = isTooLow(middle) ? [middle, high] : [low, middle];
  }
  return high;
}
