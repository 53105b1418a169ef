// Pivot tables. Axes that are neither rows nor columns split the results into tables, so a cell has one result.
import { AXES, describeShotsByMethod, notableAxes } from "../core/grid-axes.ts";
import { at, groupBy } from "../core/lists.ts";
import { DASH } from "../results/report/format-numbers.ts";
import type { Table } from "../results/report/table.ts";
import { explainPublished, findPublished } from "./find-published.ts";
import { type Axis, keyOn, type GridResult, RESULT_AXES } from "./grid-results.ts";
import type { PublishedFigure } from "./published-figures.ts";
import { accuracyCell, withChange } from "./table-cells.ts";

export const PUBLISHED = "Paper (full precision)";

export interface Pivot {
  title: string;
  caption: string;
  /** The leading columns, by heading. Results that agree on these axes share a row. */
  down: Record<string, Axis>;
  /** Replaces the leading columns' headings and contents. */
  names?: Record<string, (result: GridResult) => string>;
  across: Axis;
  /** Default: the value of the axis. */
  column?: (result: GridResult) => string;
  /** Default: the accuracy. */
  cell?: (result: GridResult) => string;
  /** The paper's table. Its figures go below the matching results, and the caption says why any are missing. */
  published?: readonly PublishedFigure[];
  /** The cell of the paper's table from which a result's published figure is shown as a change, if any. */
  publishedBase?: (result: GridResult) => Partial<PublishedFigure> | undefined;
}

/** A column for each value of one axis. */
export function pivot(results: readonly GridResult[], layout: Pivot): Table[] {
  const { across, names, cell = accuracyCell, published, column = (result: GridResult) => result[across] } = layout;
  const down = Object.values(layout.down);
  return splitIntoTables(results, layout, [...down, across], (part) => {
    const columns = [...groupBy(part, (result) => result[across])];
    const rows = [...groupBy(part, keyOn(down)).values()].flatMap((line) => {
      const cellsBy = (text: (result: GridResult) => string): string[] =>
        columns.map(([value]) => {
          const result = line.find((candidate) => candidate[across] === value);
          return result ? text(result) : "";
        });
      const [first, papers] = [at(line, 0), cellsBy((result) => publishedCell(layout, result))];
      const name = names ? Object.values(names).map((text) => text(first)) : down.map((axis) => first[axis]);
      const ours = [...name, ...cellsBy(cell)];
      return papers.some(Boolean) ? [ours, [PUBLISHED, ...name.slice(1), ...papers]] : [ours];
    });
    return {
      caption: [layout.caption, ...(published ? explainPublished(published, part) : [])].join(" "),
      columns: [...Object.keys(names ?? layout.down), ...columns.map(([, same]) => column(at(same, 0)))],
      rows,
    };
  });
}

function publishedCell({ published = [], publishedBase }: Pivot, result: GridResult): string {
  const figure = findPublished(published, result);
  const base = publishedBase?.(result);
  return figure === null ? DASH : withChange(figure, (base && findPublished(published, result, base)) ?? undefined);
}

/** A table for each combination of values on the axes outside `within`. Its title lists those values. */
export function splitIntoTables(
  results: readonly GridResult[],
  { title, caption }: Pick<Pivot, "title" | "caption">,
  within: readonly Axis[],
  fill: (part: GridResult[]) => Pick<Table, "columns" | "rows" | "caption">,
): Table[] {
  const apart = RESULT_AXES.filter((axis) => !within.includes(axis));
  return Array.from(groupBy(results, keyOn(apart)).values(), (part) => {
    const first = at(part, 0);
    const describe = (axis: Axis): string => {
      if (axis === "method") return first.method;
      if (axis !== "shots") return AXES[axis].describe(first[axis]);
      return describeShotsByMethod(part.map(({ method, statedShots }) => ({ label: method, shots: statedShots })));
    };
    return { title: [title, ...notableAxes(first, apart).map(describe)].join(" · "), caption, ...fill(part) };
  });
}
