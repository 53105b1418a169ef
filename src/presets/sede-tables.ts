// Results laid out as in the single-elimination decomposition paper.
import { counted } from "../core/format-text.ts";
import type { Table } from "../results/report/table.ts";
import { findPublished, ONLY_A_PLOT } from "./find-published.ts";
import type { GridResult } from "./grid-results.ts";
import { type Pivot, pivot } from "./pivot.ts";
import { SEDE_TABLE_1 } from "./published-figures.ts";
import { cellOf } from "./table-cells.ts";

export function optionCountTables(title: string, results: readonly GridResult[]): Table[] {
  const repeats = results[0]?.arms.length ?? 1;
  const range = repeats > 1 ? `: the mean of ${counted(repeats, "repeat")}, then the lowest and highest` : "";
  return pivot(results, {
    title,
    caption: `Accuracy in percent${range}. ${ONLY_A_PLOT}`,
    down: { Method: "method" },
    across: "options",
    column: ({ options }) => (options === "+0" ? "Original" : `${options} options`),
  });
}

export function documentTables(results: readonly GridResult[]): Table[] {
  const whichModel = results.some((result) => findPublished(SEDE_TABLE_1, result) !== undefined)
    ? " The paper's text gives its figures as Llama 2 7B's, and its caption as 70B's."
    : "";
  return pivot(results, { ...longOptions("SEDE Table 1", whichModel), published: SEDE_TABLE_1 });
}

export function codeTables(results: readonly GridResult[]): Table[] {
  return pivot(
    results,
    longOptions("SWE-MC", " It has no table for SWE-MC, so there are no published figures to show."),
  );
}

function longOptions(title: string, note: string): Pivot {
  return {
    title,
    caption: `Accuracy, from 0 to 1. The paper calls Standard ICL.${note}`,
    down: { Method: "method", Examples: "shots" },
    names: { Method: ({ method }) => method, Examples: ({ statedShots }) => statedShots },
    across: "dataset",
    cell: (result) => cellOf(result, result.row.accuracy?.toFixed(2) ?? null),
  };
}
