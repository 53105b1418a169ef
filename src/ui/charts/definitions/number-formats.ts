// How the charts write numbers, and the axes that hold them.
import type { Interval } from "../../../stats/intervals.ts";
import type { Axis } from "../figure-types.ts";

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** A difference of shares, with its sign. */
export function points(difference: number): string {
  return (100 * difference).toLocaleString("en-US", {
    minimumFractionDigits: 1,
    maximumFractionDigits: 1,
    signDisplay: "exceptZero",
  });
}

/** Three significant digits, and every digit of a whole number. */
export function amount(value: number): string {
  return value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

export function span(interval: Interval | null, format = percent): string {
  return interval ? interval.map(format).join(" to ") : "";
}

export function estimate(accuracy: number, interval: Interval | null): string {
  return interval ? `${percent(accuracy)} (${span(interval)})` : percent(accuracy);
}

/** The multiples of five points that enclose the values, with some room. */
export function around(values: readonly number[]): Interval {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [Math.floor(20 * (low - 0.005)) / 20, Math.ceil(20 * (high + 0.005)) / 20];
}

export function shareAxis(label: string, shares: readonly number[]): Axis {
  const [low, high] = around(shares);
  return { label, format: "percent", domain: [Math.max(0, low), Math.min(1, high)] };
}
