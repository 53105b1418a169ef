import type { Axis } from "../../../core/axes.ts";
import { at } from "../../../core/lists.ts";
import type { Figure, Series } from "../figure-types.ts";
import type { Group } from "../result-groups.ts";

/** Puts a selector by the chart, and returns the value chosen in it: the first until the user chooses. */
export type Choose = <Value extends string>(key: string, label: string, choices: [Value, title: string][]) => Value;

export interface Chart {
  id: string;
  tab: string;
  /** It shows every value of this dimension at once. */
  spans?: Axis;
  has(group: Group, all: readonly Group[]): boolean;
  shape(group: Group, choose: Choose, all: readonly Group[]): Figure;
}

/** More series than this on one pair of axes hide each other. */
const MOST_OVERLAID = 6;

/** All of them, or where they are too many, the first and one that the user chooses. */
export function overlaid<T extends { series: Series }>(list: readonly T[], choose: Choose): T[] {
  if (list.length <= MOST_OVERLAID) return [...list];
  const [first, others] = [at(list, 0), list.slice(1)];
  const chosen = choose(
    "method",
    `Beside ${first.series.label}`,
    others.map(({ series: { label } }) => [label, label]),
  );
  return [first, ...others.filter(({ series }) => series.label === chosen)];
}
