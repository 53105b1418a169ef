// A run's rows, each with its place in the experiment's grid.
import { coordinatesAsText, HEADING_AXES, type Axis as GridAxis } from "../core/grid-axes.ts";
import { type MethodResult, methodResults } from "../results/method-result.ts";
import type { RunRecord } from "../results/run-record.ts";

/** Together these identify a result. */
export const RESULT_AXES: readonly Axis[] = [...HEADING_AXES.slice(0, 2), "method", ...HEADING_AXES.slice(2)];
export type Axis = GridAxis | "method";

/** One method in one group, over all its repeats. `method` is its label, and `shots` is as asked for. */
export interface GridResult extends Record<Axis, string>, Pick<MethodResult, "row" | "arm" | "arms"> {
  /** The dataset's name in the catalogue. Null for a non-default split, or a file that merely has the same name. */
  benchmark: string | null;
}

export function gridResults(run: RunRecord): GridResult[] {
  const results = methodResults(run).flat();
  return results.map((result) => {
    const { arm, label } = result;
    const isBenchmark = run.experiment.datasets.some(({ name, source }) => name === arm.dataset && source === name);
    const benchmark = isBenchmark ? arm.dataset : null;
    return { ...result, ...coordinatesAsText(arm, run.experiment), method: label, benchmark };
  });
}

/** A grouping key made of the given axes. */
export function keyOn(axes: readonly Axis[]): (result: GridResult) => string {
  return (result) => JSON.stringify(axes.map((axis) => result[axis]));
}
