// The presets that neither paper has: a row for each method, with what it costs.
import type { Table } from "../results/report/table.ts";
import { accuracyCell, cellOf, percent, perQuestionCell } from "./table-cells.ts";
import { type Layout, type Measure, measureTables } from "./pivot.ts";
import type { GridResult } from "./grid-results.ts";

const BY_METHOD: Omit<Layout, "title" | "caption"> = {
  down: ["method"],
  headings: ["Method"],
  names: ({ method }) => [method],
};

const ACCURACY: Measure = ["Accuracy", (result) => accuracyCell(result)];
const COST: Measure[] = [
  ["Calls", (result) => perQuestionCell(result, "calls", 1)],
  ["Tokens", (result) => perQuestionCell(result, "promptTokens", 0)],
];

export function positionBiasTables(results: readonly GridResult[]): Table[] {
  const caption =
    "Accuracy in percent. RStd is the standard deviation of accuracy over the right answer's positions, in points: " +
    "lower is less biased, and few questions inflate it. Calls and tokens are per question.";
  const rstd = (result: GridResult): string => {
    const { rstd } = result.row.details;
    return cellOf(result, rstd === null ? "" : percent(rstd));
  };
  return measureTables(results, { title: "Position bias", caption, ...BY_METHOD }, [ACCURACY, ["RStd", rstd], ...COST]);
}

export function contestSizeTables(results: readonly GridResult[]): Table[] {
  const caption = "Accuracy in percent. Calls and tokens are per question.";
  return measureTables(results, { title: "Contest size", caption, ...BY_METHOD }, [ACCURACY, ...COST]);
}
