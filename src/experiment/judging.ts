import type { Judging } from "../stats/compare-pairs.ts";
import type { Experiment } from "./schema.ts";
import { marginOf, stopsEarly } from "./settings.ts";

export function judgingOf(experiment: Experiment, finished: boolean): Judging {
  const sequential = stopsEarly(experiment) ? { margin: marginOf(experiment) } : undefined;
  return { seed: experiment.seed, finished, baseline: experiment.baseline, sequential };
}
