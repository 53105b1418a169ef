// A chart as plain data. `definitions/` builds figures from a run's record, and `svg/` draws them.
import type { Table } from "../../results/report/table.ts";
import type { Interval } from "../../stats/intervals.ts";

/** One configuration of a method. `method` sets the colour, and the unique `variant` the symbol and dashes. */
export interface Series {
  label: string;
  method: string;
  variant: number;
}

export interface Axis {
  label: string;
  domain: Interval;
  /** `percent` and `points` show a share times 100; `points` adds the sign. */
  format: "percent" | "points" | "number";
  log?: boolean;
  /** If given, the only values that may have a tick. */
  ticks?: { value: number; label: string }[];
}

export interface Point {
  x: number;
  y: number;
  interval?: Interval | null;
  /** From 0 to 1: how much data the point rests on, shown as its size. */
  weight?: number;
  tooltip: string;
}

export interface Trace {
  series: Series;
  /** A `curve` is a line without symbols. */
  style: "dots" | "line" | "curve" | "bars";
  points: Point[];
  /** A label beside the trace's last point, drawn if there is room. */
  name?: string;
}

/** A reference line, such as chance. */
export interface Guide {
  label: string;
  style: "dotted" | "dashed";
}

export interface XyPanel {
  kind: "xy";
  title?: string;
  /** Follows the title, in lighter type. */
  note?: string;
  x: Axis;
  y: Axis;
  traces: Trace[];
  guides?: (Guide & { points: { x: number; y: number }[] })[];
}

export interface RowMark {
  series: Series;
  value: number;
  interval?: Interval | null;
  tooltip: string;
}

export interface RowsPanel {
  kind: "rows";
  /** Shown above the panel. */
  note?: string;
  x: Axis;
  /** A long label is truncated; its note never is. */
  rows: { label: string; note?: string; marks: RowMark[] }[];
  guides?: (Guide & { value: number })[];
}

export type Panel = (XyPanel | RowsPanel) & {
  /** In a figure of several models or datasets: the ones that this panel shows. */
  facet?: string;
};

export interface Figure {
  title: string;
  /** The model, dataset and other settings that the figure covers. */
  scope: string;
  /** How to read the figure, in one line. */
  caption: string;
  /** `multiples` has a small panel for each method, and `facets` for each model and dataset. The default is `whole`. */
  layout?: "whole" | "multiples" | "facets";
  /** The number of panels that belong in one row, such as a model's datasets. */
  rowLength?: number;
  panels: Panel[];
  /** The series that no row label or panel title identifies. */
  legend?: Series[];
  /** The same data as text. */
  table: Pick<Table, "columns" | "rows">;
}
