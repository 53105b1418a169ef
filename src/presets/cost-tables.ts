// Tables for the presets that are in neither paper: a row for each method, with its cost.
import type { Table } from "../results/report/table.ts";
import type { GridResult } from "./grid-results.ts";
import { splitIntoTables } from "./pivot.ts";
import { accuracyCell, cellOf, percent, perQuestionCell } from "./table-cells.ts";

export function positionBiasTables(results: readonly GridResult[]): Table[] {
  const caption =
    "Accuracy in percent. RStd is the standard deviation of accuracy over the right answer's positions, in points: " +
    "lower is less biased, and few questions inflate it. Calls and tokens are per question.";
  return costTables(results, "Position bias", caption, { RStd: rstdCell });
}

export function contestSizeTables(results: readonly GridResult[]): Table[] {
  return costTables(results, "Contest size", "Accuracy in percent. Calls and tokens are per question.");
}

function rstdCell(result: GridResult): string {
  const { rstd } = result.row.details;
  return cellOf(result, rstd === null ? "" : percent(rstd));
}

type Columns = Record<string, (result: GridResult) => string>;

function costTables(results: readonly GridResult[], title: string, caption: string, extra: Columns = {}): Table[] {
  const columns: Columns = {
    Method: ({ method }) => method,
    Accuracy: accuracyCell,
    ...extra,
    Calls: (result) => perQuestionCell(result, "calls", 1),
    Tokens: (result) => perQuestionCell(result, "promptTokens", 0),
  };
  return splitIntoTables(results, { title, caption }, ["method"], (part) => ({
    columns: Object.keys(columns),
    rows: part.map((result) => Object.values(columns).map((cell) => cell(result))),
  }));
}
