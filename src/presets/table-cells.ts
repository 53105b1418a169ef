// Figures as a table's cells.
import type { GridResult } from "./grid-results.ts";

export const DASH = "–";
export const NOT_REACHED = "…";
export const SOME_UNANSWERED = "*";

/** The figure, or the sign that says why there is none. */
export function cellOf({ row, arms }: GridResult, figure: string | null): string {
  if (row.items === 0 && arms.some(({ size }) => size > 0)) return NOT_REACHED;
  if (figure === null || row.unanswered === row.items) return DASH;
  return row.unanswered > 0 ? figure + SOME_UNANSWERED : figure;
}

export function percent(share: number): string {
  return (100 * share).toFixed(2);
}

/** Points of accuracy, and in brackets how far they are from `base`. */
export function withChange(points: number, base: number | undefined): string {
  if (base === undefined) return points.toFixed(2);
  const change = Math.round(100 * (points - base)) / 100;
  return `${points.toFixed(2)} (${change < 0 ? "-" : "+"}${Math.abs(change).toFixed(2)})`;
}

/** With its change from `base` if that has an accuracy, or else with its lowest and highest repeat if it has several. */
export function accuracyCell(result: GridResult, base?: GridResult): string {
  const { accuracy, range } = result.row;
  if (accuracy === null) return cellOf(result, null);
  const from = base?.row.accuracy ?? null;
  if (from !== null) return cellOf(result, withChange(100 * accuracy, 100 * from));
  return cellOf(result, percent(accuracy) + (range ? ` (${range.map(percent).join(" to ")})` : ""));
}

export function perQuestionCell(
  result: GridResult,
  part: "calls" | "promptTokens" | "seconds",
  digits: number,
): string {
  const mean = result.row.cost[part] / result.row.items;
  return cellOf(result, mean.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits }));
}
