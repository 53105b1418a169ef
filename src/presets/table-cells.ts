// Formats figures for the cells of a preset's tables.
import type { Cost } from "../core/item.ts";
import { DASH, perItem } from "../results/report/format-numbers.ts";
import type { GridResult } from "./grid-results.ts";

export const NOT_REACHED = "…";
export const SOME_UNANSWERED = "*";

/** The figure, or a symbol for why there is none. */
export function cellOf({ row, arms }: GridResult, figure: string | null): string {
  if (row.items === 0 && arms.some(({ size }) => size > 0)) return NOT_REACHED;
  if (figure === null || row.unanswered === row.items) return DASH;
  return row.unanswered > 0 ? figure + SOME_UNANSWERED : figure;
}

export function percent(share: number): string {
  return (100 * share).toFixed(2);
}

/** Accuracy in points, with the change from `base` in brackets. Empty if there is no accuracy. */
export function withChange(points: number | undefined, base: number | undefined): string {
  if (points === undefined || base === undefined) return points?.toFixed(2) ?? "";
  const change = Math.round(100 * (points - base)) / 100;
  return `${points.toFixed(2)} (${change < 0 ? "-" : "+"}${Math.abs(change).toFixed(2)})`;
}

/** Accuracy, followed by the change from `base` if there is one, or else by the range over repeats. */
export function accuracyCell(result: GridResult, base?: GridResult): string {
  const { accuracy, range } = result.row;
  if (accuracy === null) return cellOf(result, null);
  const from = base?.row.accuracy ?? null;
  if (from !== null) return cellOf(result, withChange(100 * accuracy, 100 * from));
  return cellOf(result, percent(accuracy) + (range ? ` (${range.map(percent).join(" to ")})` : ""));
}

export function perQuestionCell(result: GridResult, part: keyof Cost, digits: number): string {
  return cellOf(result, perItem(result.row.cost[part] ?? 0, result.row.items, digits));
}
