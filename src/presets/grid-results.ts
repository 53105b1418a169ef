// A run's rows, each with its place in the experiment's grid.
import { coordinatesAsText, HEADING_AXES, type Axis as GridAxis } from "../core/grid-axes.ts";
import { at } from "../core/lists.ts";
import { methodsOf, ownShotsOf } from "../experiment/arms.ts";
import { type MethodResult, methodResults } from "../results/method-result.ts";
import type { RunRecord } from "../results/run-record.ts";
import { type PaperModel, paperModelOf } from "./paper-models.ts";
import { type PaperSet, paperSetOf } from "./paper-sets.ts";

/** Together these identify a result. */
export const RESULT_AXES: readonly Axis[] = [...HEADING_AXES.slice(0, 2), "method", ...HEADING_AXES.slice(2)];
export type Axis = GridAxis | "method";

/** One method in one group, over all its repeats. `method` is its label, and `shots` is as asked for. */
export interface GridResult extends Record<Axis, string>, Pick<MethodResult, "row" | "arm" | "arms"> {
  /** The model and the set as the papers know them, if they do. */
  paperModel: PaperModel | undefined;
  paperSet: PaperSet | undefined;
  /** The number of examples to show with the result: the grid's `shots`, unless the method has its own. */
  statedShots: string;
}

export function gridResults(run: RunRecord): GridResult[] {
  const results = methodResults(run).flat();
  const specs = methodsOf(run.experiment);
  const { models, datasets } = run.experiment;
  const paperModels = new Map(models.map((spec) => [spec.name, paperModelOf(spec)]));
  const paperSets = new Map(datasets.map((spec, index) => [spec.name, paperSetOf(spec, run.setSizes?.[index])]));
  return results.map((result, index) => {
    const { arm, label } = result;
    const known = { paperModel: paperModels.get(arm.model), paperSet: paperSets.get(arm.dataset) };
    const coordinates = coordinatesAsText(arm, run.experiment);
    const statedShots = ownShotsOf(at(specs, index % specs.length)) === null ? coordinates.shots : String(arm.shots);
    return { ...result, ...coordinates, ...known, method: label, statedShots };
  });
}

/** A grouping key made of the given axes. */
export function keyOn(axes: readonly Axis[]): (result: GridResult) => string {
  return (result) => JSON.stringify(axes.map((axis) => result[axis]));
}
