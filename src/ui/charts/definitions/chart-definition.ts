import type { Axis } from "../../../core/grid-axes.ts";
import { at } from "../../../core/lists.ts";
import type { Figure, Series } from "../figure-types.ts";
import type { Group } from "../result-groups.ts";

/** Adds a selector above the chart and returns its value, which defaults to the first choice. */
export type Choose = <Value extends string>(key: string, label: string, choices: [Value, title: string][]) => Value;

export type FigureContent = Omit<Figure, "scope">;

export interface ChartDefinition {
  id: string;
  tab: string;
  /** The grid axis along which the chart plots, and which therefore needs no selector. */
  spans?: Axis;
  hasData(group: Group, all: readonly Group[]): boolean;
  build(group: Group, choose: Choose, all: readonly Group[]): FigureContent;
}

/** More series than this on one pair of axes hide each other. */
const MAX_SERIES = 6;

/** Returns every series or, if there are too many, the first and one that the user selects. */
export function limitSeries<T extends { series: Series }>(list: readonly T[], choose: Choose): T[] {
  if (list.length <= MAX_SERIES) return [...list];
  const [first, others] = [at(list, 0), list.slice(1)];
  const chosen = choose(
    "method",
    `Beside ${first.series.label}`,
    others.map(({ series: { label } }) => [label, label]),
  );
  return [first, ...others.filter(({ series }) => series.label === chosen)];
}
