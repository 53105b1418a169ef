import type { Comparison, Summary } from "../../stats/summary.ts";

/** The part of `recomputed` to check a file against: a file of an earlier release lacks the figures added since. */
export function figuresRecordedIn(stored: Summary, recomputed: Summary): object {
  const claimed = (key: "comparisons" | "pooled" | "modelComparisons"): Comparison[] | undefined =>
    recomputed[key]?.map((one, index) => ({ ...one, identical: stored[key]?.[index]?.identical && one.identical }));
  return {
    ...recomputed,
    rows: recomputed.rows.map((row, index) =>
      stored.rows[index]?.details.macroF1 === undefined
        ? { ...row, details: { ...row.details, macroF1: undefined, classes: undefined, confusions: undefined } }
        : row,
    ),
    comparisons: claimed("comparisons"),
    pooled: claimed("pooled"),
    modelComparisons: stored.modelComparisons && claimed("modelComparisons"),
    modelOneSided: stored.modelComparisons && recomputed.modelOneSided,
  };
}
