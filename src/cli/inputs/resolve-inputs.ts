import { basename, resolve } from "node:path";
import { at } from "../../core/lists.ts";
import type { Network } from "../../datasets/sources/fetch-file.ts";
import { sourceKind, sourceOfFile } from "../../datasets/sources/parse-source.ts";
import type { Experiment } from "../../experiment/schema.ts";
import type { ExperimentFlags } from "../flags/experiment-flags.ts";
import { attachModels, type OwnModelOffer } from "./resolve-models.ts";
import { type Attached, attachFiles } from "./resolve-datasets.ts";

export interface Ready extends Attached {
  ownModels: OwnModelOffer[];
}

/**
 * Finds the user's own models and sets. A path in a flag starts at the working folder, and any other at `folder`.
 * That is null for a link, whose paths are a stranger's and are never followed.
 */
export async function attach(
  given: Experiment,
  flags: ExperimentFlags,
  folder: string | null,
  network: Network,
): Promise<Ready> {
  const { experiment, ownModels } = await attachModels(unpinNamed(given, flags), flags.model ? "." : folder);
  const folders = { questions: flags.dataset ? "." : folder, demos: flags.demos ? "." : folder };
  const attached = await attachFiles(experiment, folders, network);
  // Whether a pinned set is shuffled was settled for its questions as they were then.
  const datasets = attached.experiment.datasets.map((spec, index) => {
    const { pin } = at(given.datasets, index);
    return pin !== null && spec.pin !== null && pin !== spec.pin ? { ...spec, shuffle: null } : spec;
  });
  return { ...attached, experiment: { ...attached.experiment, datasets }, ownModels };
}

/** What a flag names is read as it is now, as is whatever is chosen in the page. A pin would ask for an earlier copy. */
function unpinNamed(experiment: Experiment, flags: ExperimentFlags): Experiment {
  const models = experiment.models.map((spec) => (flags.model ? { ...spec, pin: null } : spec));
  const datasets = experiment.datasets.map((spec) => {
    const { source, demos } = spec;
    const named = flags.dataset ? { ...spec, pin: null } : spec;
    if (demos && flags.demos) return { ...named, demos: { ...demos, pin: null } };
    // A set's own examples lie beside it, wherever that is now.
    const isFile = sourceKind(source) === "file";
    if (demos && flags.dataset && demos.source === (isFile ? sourceOfFile(basename(source)) : source))
      return { ...named, demos: { ...demos, source: isFile ? resolve(source) : source, pin: null } };
    return named;
  });
  return { ...experiment, models, datasets };
}
