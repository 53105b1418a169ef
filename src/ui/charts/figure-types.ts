// A chart as plain data. `shape/` makes these from a run's record, and `draw/` turns them into SVG.
import type { Table } from "../../results/report/table.ts";
import type { Interval } from "../../stats/intervals.ts";

/** One use of a method. The method gives its colour, and `variant`, which no other series has, its symbol and dashes. */
export interface Series {
  label: string;
  method: string;
  variant: number;
}

export interface Axis {
  label: string;
  domain: Interval;
  /** `percent` and `points` show a share times 100, the second with its sign. */
  format: "percent" | "points" | "number";
  log?: boolean;
  /** The only places that may have a tick. */
  ticks?: { value: number; label: string }[];
}

export interface Point {
  x: number;
  y: number;
  interval?: Interval | null;
  /** From 0 to 1: how much data is behind it, shown as size. */
  weight?: number;
  tip: string;
}

export interface Trace {
  series: Series;
  /** A `curve` is a line without symbols. */
  look: "dots" | "line" | "curve" | "bars";
  points: Point[];
  /** Written by its last point, where there is room. */
  name?: string;
}

/** A line to judge the data against, such as chance. */
export interface Guide {
  label: string;
  look: "dotted" | "dashed";
}

export interface XyPanel {
  kind: "xy";
  title?: string;
  /** Follows the title, in lighter type. */
  note?: string;
  x: Axis;
  y: Axis;
  traces: Trace[];
  guides: (Guide & { points: { x: number; y: number }[] })[];
}

export interface RowMark {
  series: Series;
  value: number;
  interval?: Interval | null;
  tip: string;
}

export interface RowsPanel {
  kind: "rows";
  x: Axis;
  /** A long label is cut short, and its note never is. */
  rows: { label: string; note?: string; marks: RowMark[] }[];
  guides: (Guide & { value: number })[];
}

export interface Figure {
  title: string;
  /** The model, set and so on that it is about. */
  scope: string;
  /** How to read it, in one line. */
  aid: string;
  /** `multiples` are small panels, one a method. */
  layout: "whole" | "multiples";
  panels: (XyPanel | RowsPanel)[];
  /** The series that no row or panel names. */
  legend: Series[];
  /** The same figures in words. */
  table: Pick<Table, "columns" | "rows">;
}
