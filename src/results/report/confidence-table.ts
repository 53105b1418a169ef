import { at } from "../../core/lists.ts";
import type { CurvePoint } from "../../stats/confidence-curve.ts";
import { type MethodResult, methodResults } from "../method-result.ts";
import { withModelLabels } from "../model-labels.ts";
import type { RunRecord } from "../run-record.ts";
import { percent } from "./format-numbers.ts";
import { headingParts, joinHeading } from "./heading.ts";
import type { Table } from "./table.ts";

const SHARES = [1, 0.75, 0.5, 0.25];
/** A cell gives the share that is really kept if it is this much above its column's. */
const SHARE_TOLERANCE = 0.03;

/** By the index of a method's first arm. Empty if none of its answers has both a key and a confidence. */
export type Curves = Record<number, CurvePoint[]>;

/** One table for each group that has a curve. */
export function confidenceTables(run: RunRecord, curves: Curves): Table[] {
  const groups = methodResults(withModelLabels(run));
  return groups.flatMap((methods) => {
    const table = confidenceTable(methods, curves);
    if (!table || groups.length === 1) return table ?? [];
    return { ...table, title: `${table.title}: ${joinHeading(headingParts(methods, run.experiment.repeats))}` };
  });
}

export function confidenceTable(methods: readonly MethodResult[], curves: Curves): Table | null {
  const rows = methods.flatMap(({ label, row }) => {
    const curve = curves[row.arm] ?? [];
    return curve.length > 0 ? [[label, ...SHARES.map((share) => describePoint(curve, share))]] : [];
  });
  if (rows.length === 0) return null;
  return {
    title: "Accuracy of the most confident answers",
    caption: "In brackets, the least confidence that is kept (--min-confidence).",
    columns: ["Method", ...SHARES.map((share) => `${100 * share}% kept`)],
    rows,
  };
}

function describePoint(curve: readonly CurvePoint[], wanted: number): string {
  const { accuracy, confidence, share } = at(
    curve.filter((point) => point.share >= wanted),
    0,
  );
  if (wanted === 1) return percent(accuracy);
  const kept = share - wanted > SHARE_TOLERANCE ? `, keeps ${Math.round(100 * share)}%` : "";
  return `${percent(accuracy)} (${confidence.toFixed(4)}${kept})`;
}
