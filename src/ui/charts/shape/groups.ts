import { at, groupBy } from "../../../core/lists.ts";
import { counted } from "../../../core/format-text.ts";
import type { ArmResult, RunRecord } from "../../../results/run-record.ts";
import type { Comparison, Row } from "../../../stats/summary.ts";
import type { Series } from "./figure.ts";

export type Results = Pick<RunRecord, "arms" | "rows" | "comparisons"> & {
  experiment: Pick<RunRecord["experiment"], "shots" | "timed">;
};

export const DIMENSIONS = { model: "Model", dataset: "Set", shots: "Examples", options: "Options" } as const;
export type Dimension = keyof typeof DIMENSIONS;

/** One method's results in one group. */
export interface Entry {
  series: Series;
  row: Row;
  arm: ArmResult;
  repeats: ArmResult[];
  comparison: Comparison | undefined;
}

export type Scored = Entry & { accuracy: number };

/** The methods that are compared with each other. The baseline is first. */
export interface Group {
  place: Record<Dimension, string>;
  entries: Entry[];
  /** Each method ran by itself, so that its computed tokens and seconds are its own. */
  timed: boolean;
}

export function groupsIn({ arms, rows, comparisons, experiment: { shots, timed } }: Results): Group[] {
  const repeatsOf = groupBy(arms, ({ group, label }) => `${group} ${label}`);
  const comparisonOf = new Map(comparisons.map((comparison) => [comparison.arm, comparison]));
  return Array.from(
    groupBy(rows, ({ arm }) => at(arms, arm).group),
    ([group, members]) => {
      const entries = members.map((row, variant): Entry => {
        const arm = at(arms, row.arm);
        const series = { label: arm.label, method: arm.method, variant };
        const repeats = repeatsOf.get(`${group} ${arm.label}`) ?? [];
        return { series, row, arm, repeats, comparison: comparisonOf.get(row.arm) };
      });
      const { model, dataset, options } = at(entries, 0).arm;
      // An arm has the examples really shown, which can be equal in two groups. Those asked for vary fastest.
      const asked = at(shots, group % shots.length);
      return { place: { model, dataset, shots: String(asked), options: String(options) }, entries, timed };
    },
  );
}

export function scoredIn({ entries }: Group): Scored[] {
  return entries.flatMap((entry) => (entry.row.accuracy === null ? [] : [{ ...entry, accuracy: entry.row.accuracy }]));
}

export function scopeOf({ entries }: Group, { withOptions = true } = {}): string {
  const { arm, repeats } = at(entries, 0);
  const asked = Math.ceil(Math.max(...entries.map(({ row }) => row.items)) / repeats.length);
  const questions = `${asked < arm.size ? `${asked.toLocaleString("en-US")} of ` : ""}${counted(arm.size, "question")}`;
  const parts = [arm.model, arm.dataset, questions, counted(arm.shots, "example")];
  if (withOptions && arm.options !== "+0") parts.push(`${arm.options} options`);
  if (repeats.length > 1) parts.push(counted(repeats.length, "repeat"));
  return parts.join(" · ");
}
