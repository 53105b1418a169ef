/** Adds to a running total, and throws once the total is past its limit. */
export type LimitCounter = (amount: number) => void;

/** `check` is called with each new total. */
export function limitCounter(check: (total: number) => void): LimitCounter {
  let total = 0;
  return (amount) => check((total += amount));
}
