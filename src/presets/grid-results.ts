// A run's rows, each with its place in the experiment's grid.
import { coordinatesAsText, HEADING_AXES, type Axis as GridAxis } from "../core/axes.ts";
import { at } from "../core/lists.ts";
import type { ArmResult, RunRecord } from "../results/run-record.ts";
import type { Row } from "../stats/summary.ts";

/** Together these identify a result. */
export const RESULT_AXES: readonly Axis[] = [...HEADING_AXES.slice(0, 2), "method", ...HEADING_AXES.slice(2)];
export type Axis = GridAxis | "method";

/** One method in one group, over all its repeats. `method` is its label, and `shots` is as asked for. */
export interface GridResult extends Record<Axis, string> {
  row: Row;
  /** One for each repeat. */
  arms: ArmResult[];
  /** The first repeat. */
  arm: ArmResult;
  /** The dataset's name in the catalogue. Null for a non-default split, or a file that merely has the same name. */
  benchmark: string | null;
}

export function gridResults({ rows, arms, experiment }: RunRecord): GridResult[] {
  return rows.map((row) => {
    const arm = at(arms, row.arm);
    const isBenchmark = experiment.datasets.some(({ name, source }) => name === arm.dataset && source === name);
    return {
      ...coordinatesAsText(arm, experiment),
      method: arm.label,
      row,
      arm,
      arms: arms.filter(({ group, label }) => group === arm.group && label === arm.label),
      benchmark: isBenchmark ? arm.dataset : null,
    };
  });
}

/** A grouping key made of the given axes. */
export function keyOn(axes: readonly Axis[]): (result: GridResult) => string {
  return (result) => JSON.stringify(axes.map((axis) => result[axis]));
}
