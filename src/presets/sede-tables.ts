// Results laid out as in the single-elimination decomposition paper.
import { counted } from "../core/format-text.ts";
import { DASH } from "../results/report/format-numbers.ts";
import type { Table } from "../results/report/table.ts";
import type { GridResult } from "./grid-results.ts";
import { pivot } from "./pivot.ts";
import { sedeTable1 } from "./published-figures.ts";
import { cellOf } from "./table-cells.ts";

export function optionCountTables(title: string, results: readonly GridResult[]): Table[] {
  const repeats = results[0]?.arms.length ?? 1;
  const range = repeats > 1 ? `: the mean of ${counted(repeats, "repeat")}, then the lowest and highest` : "";
  return pivot(results, {
    title,
    caption: `Accuracy in percent${range}.`,
    down: { Method: "method" },
    across: "options",
    column: ({ options }) => (options === "+0" ? "Original" : `${options} options`),
  });
}

export function longOptionTables(title: string, results: readonly GridResult[]): Table[] {
  const whichModel = results.some((result) => sedeTable1(result) !== undefined)
    ? " The paper's text gives its figures as Llama 2 7B's, and its caption as 70B's."
    : "";
  return pivot(results, {
    title,
    caption: `Accuracy, from 0 to 1. The paper calls Standard ICL.${whichModel}`,
    down: { Method: "method", Examples: "shots" },
    names: { Method: ({ method }) => method, Examples: ({ statedShots }) => statedShots },
    across: "dataset",
    cell: (result) => cellOf(result, result.row.accuracy?.toFixed(2) ?? null),
    published(result) {
      const share = sedeTable1(result);
      return share === null ? DASH : share?.toFixed(2);
    },
  });
}
