// Pivot tables. Axes that are neither rows nor columns split the results into tables, so a cell has one result.
import { AS_GIVEN, AXES } from "../core/axes.ts";
import { at, groupBy } from "../core/lists.ts";
import type { Table } from "../results/report/table.ts";
import { type Axis, keyOn, type GridResult, RESULT_AXES } from "./grid-results.ts";

export const PUBLISHED = "Paper (full precision)";

export interface Pivot {
  title: string;
  caption: string;
  /** Results that agree on these share a row. */
  down: Axis[];
  /** The headings of the leading columns that name a row, and their contents. */
  headings: string[];
  names: (result: GridResult) => string[];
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

/** A table for each combination of values on the axes outside `within`. Its title lists those values. */
export function splitIntoTables(
  results: readonly GridResult[],
  { title, caption }: Pick<Pivot, "title" | "caption">,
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
