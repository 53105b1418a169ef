// Groups a run's results for the charts: one group for each cell of the grid.
import { type Axis, coordinatesAsText, describeShotsByMethod } from "../../core/grid-axes.ts";
import { at, groupBy } from "../../core/lists.ts";
import { type HeadingPart, headingParts } from "../../results/report/heading.ts";
import type { ArmResult, RunRecord } from "../../results/run-record.ts";
import type { Comparison, PooledComparison, Row } from "../../stats/summary.ts";
import type { Series } from "./figure-types.ts";

/** One method's results in one group. */
export interface Entry {
  series: Series;
  row: Row;
  arm: ArmResult;
  repeats: ArmResult[];
  comparison: Comparison | undefined;
  /** Over all prompts. Only the first prompt's entries have it. */
  pooled: PooledComparison | undefined;
  /** Against the first model, with the same method. */
  againstFirstModel: Comparison | undefined;
}

export type Scored = Entry & { accuracy: number };

/** The methods that are compared with each other. The baseline is first. */
export interface Group {
  coordinates: Record<Axis, string>;
  entries: Entry[];
  /** Whether each method ran alone, so that computed tokens and seconds can be attributed to it. */
  timed: boolean;
  preset: string | undefined;
}

export function groupResults(record: RunRecord): Group[] {
  const { arms, rows, comparisons, pooled, modelComparisons } = record;
  const { shots, timed, preset } = record.experiment;
  const byModel = new Map(modelComparisons?.map((comparison) => [comparison.arm, comparison]));
  const repeatsOf = groupBy(arms, ({ group, label }) => `${group} ${label}`);
  const comparisonOf = new Map(comparisons.map((comparison) => [comparison.arm, comparison]));
  const pooledOf = new Map(pooled?.map((comparison) => [comparison.arm, comparison]));
  const groups = groupBy(rows, ({ arm }) => at(arms, arm).group);
  return Array.from(groups, ([group, members]) => {
    const entries = members.map((row, variant): Entry => {
      const arm = at(arms, row.arm);
      const series = { label: arm.label, method: arm.method, variant };
      const repeats = repeatsOf.get(`${group} ${arm.label}`) ?? [];
      return {
        series,
        row,
        arm,
        repeats,
        comparison: comparisonOf.get(row.arm),
        pooled: pooledOf.get(row.arm),
        againstFirstModel: byModel.get(row.arm),
      };
    });
    return { coordinates: coordinatesAsText(at(entries, 0).arm, { shots }), entries, timed, preset };
  });
}

export function scoredEntries({ entries }: Group): Scored[] {
  return entries.flatMap((entry) => (entry.row.accuracy === null ? [] : [{ ...entry, accuracy: entry.row.accuracy }]));
}

/** The group's heading. A chart has no column of examples, so the heading says which method had how many. */
export function scopeOf({ entries }: Group, without?: Axis): HeadingPart[] {
  const shots = describeShotsByMethod(entries.map(({ arm }) => arm));
  return headingParts(entries, at(entries, 0).repeats.length)
    .filter(([about]) => about !== without)
    .map(([about, text]) => [about, about === "shots" ? shots : text]);
}
