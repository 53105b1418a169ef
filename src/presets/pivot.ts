// Lays results out on chosen axes. The other axes split them into tables, so no grid puts two results in one cell.
import { AS_GIVEN, AXES } from "../core/axes.ts";
import { at, groupBy } from "../core/lists.ts";
import type { Table } from "../results/report/table.ts";
import { type Axis, keyOn, type GridResult, RESULT_AXES } from "./grid-results.ts";

export const PUBLISHED = "Paper (full precision)";

export interface Layout {
  title: string;
  caption: string;
  /** Results that agree on these share a row. */
  down: Axis[];
  /** The headings of the cells that name a row, and those cells. */
  headings: string[];
  names: (result: GridResult) => string[];
}

export interface Pivot extends Layout {
  across: Axis;
  /** Default: the value of the axis. */
  column?: (result: GridResult) => string;
  cell: (result: GridResult) => string;
  /** The paper's figure for the same cell, where it has one. */
  published?: (result: GridResult) => string | undefined;
}

/** A column for each value of one axis. */
export function pivot(results: readonly GridResult[], layout: Pivot): Table[] {
  const { down, across, headings, names, cell, published, column = (result: GridResult) => result[across] } = layout;
  return splitIntoTables(results, layout, [...down, across], (part) => {
    const columns = [...groupBy(part, (result) => result[across])];
    const rows = [...groupBy(part, keyOn(down)).values()].flatMap((line) => {
      const cellsBy = (text: Pivot["published"]): string[] =>
        columns.map(([value]) => {
          const result = line.find((candidate) => candidate[across] === value);
          return (result && text?.(result)) ?? "";
        });
      const [name, papers] = [names(at(line, 0)), cellsBy(published)];
      const ours = [...name, ...cellsBy(cell)];
      return papers.some(Boolean) ? [ours, [PUBLISHED, ...name.slice(1), ...papers]] : [ours];
    });
    return { columns: [...headings, ...columns.map(([, same]) => column(at(same, 0)))], rows };
  });
}

export type Measure = [heading: string, cell: (result: GridResult) => string];

/** A row for each result, and a column for each measure of it. */
export function measureTables(results: readonly GridResult[], layout: Layout, measures: readonly Measure[]): Table[] {
  return splitIntoTables(results, layout, layout.down, (part) => ({
    columns: [...layout.headings, ...measures.map(([heading]) => heading)],
    rows: part.map((result) => [...layout.names(result), ...measures.map(([, cell]) => cell(result))]),
  }));
}

/** A table for each value of the axes that are not `within` one, which its title names. */
export function splitIntoTables(
  results: readonly GridResult[],
  { title, caption }: Pick<Layout, "title" | "caption">,
  within: readonly Axis[],
  fill: (part: GridResult[]) => Pick<Table, "columns" | "rows">,
): Table[] {
  const apart = RESULT_AXES.filter((axis) => !within.includes(axis));
  return Array.from(groupBy(results, keyOn(apart)).values(), (part) => ({
    title: [title, ...apart.flatMap((axis) => describe(axis, at(part, 0)[axis]))].join(" · "),
    caption,
    ...fill(part),
  }));
}

function describe(axis: Axis, value: string): string[] {
  if (axis === "method") return [value];
  return axis === "options" && value === AS_GIVEN ? [] : [AXES[axis].describe(value)];
}
