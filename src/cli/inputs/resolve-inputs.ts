import { resolve } from "node:path";
import { at } from "../../core/lists.ts";
import type { Network } from "../../datasets/sources/fetch-file.ts";
import { sourceKind } from "../../datasets/sources/parse-source.ts";
import { hasOwnDemos, withoutPin } from "../../experiment/pins.ts";
import type { Experiment } from "../../experiment/schema.ts";
import type { ExperimentFlags } from "../flags/experiment-flags.ts";
import { locateModels, type CustomModelLocation } from "./locate-models.ts";
import { type ReadDatasets, readDatasets, withoutPath } from "./read-datasets.ts";

export interface ResolvedInputs extends ReadDatasets {
  customModels: CustomModelLocation[];
}

/**
 * Finds the user's own models and sets. A path in a flag starts at the working folder, and any other at `folder`.
 * That is null for a link, whose paths are a stranger's and are never followed.
 */
export async function resolveInputs(
  given: Experiment,
  flags: ExperimentFlags,
  folder: string | null,
  network: Network,
): Promise<ResolvedInputs> {
  const { experiment, customModels } = await locateModels(unpinNamed(given, flags), flags.model ? "." : folder);
  const folders = { questions: flags.dataset ? "." : folder, demos: flags.demos ? "." : folder };
  const attached = await readDatasets(experiment, folders, network);
  // Whether a pinned set is shuffled was settled for its questions as they were then.
  const datasets = attached.experiment.datasets.map((spec, index) => {
    const { pin } = at(given.datasets, index);
    return pin !== null && spec.pin !== null && pin !== spec.pin ? { ...spec, shuffle: null } : spec;
  });
  return { ...attached, experiment: { ...attached.experiment, datasets }, customModels };
}

/** Removes the pins of the models, questions and examples that flags name. */
function unpinNamed(experiment: Experiment, flags: ExperimentFlags): Experiment {
  const models = flags.model ? experiment.models.map(withoutPin) : experiment.models;
  const datasets = experiment.datasets.map((spec) => {
    let { demos } = spec;
    if (demos && flags.dataset && !flags.demos && hasOwnDemos(withoutPath(spec))) {
      // The dataset's own examples are in the same file or folder, wherever that is now.
      demos = withoutPin({ ...demos, source: sourceKind(spec.source) === "file" ? resolve(spec.source) : spec.source });
    }
    return { ...(flags.dataset ? withoutPin(spec) : spec), demos: demos && flags.demos ? withoutPin(demos) : demos };
  });
  return { ...experiment, models, datasets };
}
