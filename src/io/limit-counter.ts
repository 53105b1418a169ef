/** Adds to a running total, and throws once the total is past its limit. */
export type Meter = (amount: number) => void;

/** `check` is called with each new total. */
export function meter(check: (total: number) => void): Meter {
  let total = 0;
  return (amount) => check((total += amount));
}
