// The standard normal distribution, two-sided.

/** From here on the continued fraction converges quickly, and the series would lose its digits. */
const FAR = 3;
const TERMS = 60;
/** The chance of more is under the smallest number that there is. */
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

/** The inverse of `pOf`. */
export function zFromP(p: number): number {
  let [low, high] = [0, LARGEST];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    [low, high] = pFromZ(middle) > p ? [middle, high] : [low, middle];
  }
  return high;
}
