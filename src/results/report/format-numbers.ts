// Formats percentages and counts for all result tables.
import type { Interval } from "../../stats/intervals.ts";

export const DASH = "–";

export function points(share: number | null | undefined): string {
  if (share === null || share === undefined) return DASH;
  return (100 * share).toFixed(1).replace(/^-(0\.0)$/, "$1");
}

export function percent(share: number | null | undefined): string {
  return share === null || share === undefined ? DASH : `${points(share)}%`;
}

export function signed(share: number): string {
  return points(share).replace(/^(?=\d)(?!0\.0$)/, "+");
}

export function span([low, high]: Interval, format: (share: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}

export function signedWithInterval({ difference, interval }: { difference: number; interval: Interval }): string {
  return `${signed(difference)} (${span(interval, signed)})`;
}

export function amount(value: number, digits = 0): string {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function perItem(total: number, items: number, digits: number): string {
  return items === 0 ? DASH : amount(total / items, digits);
}
