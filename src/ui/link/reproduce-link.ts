// Works out what this browser needs to reproduce a link, and starts the run.
import { InputError } from "../../core/errors.ts";
import { findGpuProblem } from "../../engines/catalogue/gpu-requirements.ts";
import { isGgufName } from "../../engines/gguf-name.ts";
import { splitQuantization } from "../../engines/quantization.ts";
import type { DatasetUse } from "../../experiment/dataset-uses.ts";
import { withoutPin } from "../../experiment/reselect-source.ts";
import type { Experiment, ModelSpec } from "../../experiment/schema.ts";
import { findFallbackModel } from "../../links/fallback-model.ts";
import { findModelEntry, isFolder, withVisitorsAdvice } from "../../links/models.ts";
import type { Link, LinkedDataset } from "../../links/read-link.ts";
import { datasetsToSupply, listRequiredDownloads, type RequiredDownload } from "../../links/required-downloads.ts";
import { listNotReplayed } from "../../results/not-replayed.ts";
import { addGgufFiles, addModelFolder } from "../state/custom-models.ts";
import { datasets, gpu, gpuProblem, models, service } from "../state/library.ts";
import { downloads, isDownloaded } from "../state/model-downloads.ts";
import { startRun } from "../state/run-actions.ts";
import { hasGpuFor } from "../state/server-models.ts";

/** For each of a link's models: a replacement's name, `AS_SENT` or `AS_NOW`. Undefined selects the default. */
export type ModelSelections = readonly (string | undefined)[];

/** The link's model as pinned; and the same model unpinned, for when its publisher has changed the files. */
const AS_SENT = "";
const AS_NOW = " ";

export interface ModelChoice {
  name: string;
  chosen: string;
  /** Titles, by value. */
  choices: Record<string, string>;
  /** Why the link's own model cannot run here. */
  reason?: string;
}

export interface ReproductionPlan {
  experiment: Experiment;
  isReplication: boolean;
  models: ModelChoice[];
  requiredDownloads: RequiredDownload[];
  /** The datasets that the user has yet to supply. */
  missingDatasets: DatasetUse[];
  /** The datasets that are not stored here, and whose classes the link left out. */
  needingClasses: LinkedDataset[];
  /** The model folders and GGUF files that the user has yet to supply, by name. */
  missingFolders: string[];
  /** Why the experiment cannot run in this browser. */
  obstacle: string | null;
}

export function planReproduction(link: Link, choices: ModelSelections): ReproductionPlan {
  const found = gpu.value;
  const runnable = models.value.filter((entry) => findGpuProblem(entry, found) === null).map(({ name }) => name);
  const offered = link.experiment.models.map((spec, index) => {
    const fallback = findFallbackModel(spec, models.value, found);
    const own: Record<string, string> = fallback?.nearest
      ? {}
      : { [AS_SENT]: "The link's own", [AS_NOW]: "The link's own, with its files as they are now" };
    const others = runnable.filter((name) => name !== spec.name).map((name) => [name, name] as const);
    const chosen = choices[index] ?? fallback?.nearest ?? AS_SENT;
    const reason = fallback?.nearest
      ? `${fallback.reason} The nearest that this browser can run is ${fallback.nearest}.`
      : fallback?.reason;
    const model: ModelSpec =
      chosen === AS_SENT ? spec : chosen === AS_NOW ? withoutPin(spec) : { name: chosen, pin: null };
    return { model, choice: { name: spec.name, chosen, choices: { ...own, ...Object.fromEntries(others) }, reason } };
  });

  const experiment = { ...link.experiment, models: offered.map(({ model }) => model) };
  const unknown = listNotReplayed(link).join(", ");
  const lacking = unknown ? `This Winnow lacks the code of ${unknown}, so it cannot run this experiment.` : null;
  const pins = new Set<string | null>(datasets.value.map(({ reference }) => reference.pin));
  const downloaded = downloads.value.map(({ name }) => name).filter(isDownloaded);
  return {
    experiment,
    isReplication: offered.some(({ choice }) => choice.chosen !== AS_SENT),
    models: offered.map(({ choice }) => choice),
    requiredDownloads: listRequiredDownloads(link, experiment, models.value, { pins, models: new Set(downloaded) }),
    missingDatasets: datasetsToSupply(link).filter(({ reference }) => !pins.has(reference.pin)),
    needingClasses: link.sets.filter(
      ({ classesHash, reference }) => classesHash !== undefined && !pins.has(reference.pin),
    ),
    missingFolders: experiment.models
      .filter((spec) => isFolder(spec) && !findModelEntry(spec, models.value))
      .map(({ name }) => name),
    obstacle: lacking ?? (hasGpuFor(experiment) ? null : gpuProblem.value),
  };
}

export async function supplyDataset({ reference, role }: DatasetUse, files: File[]): Promise<void> {
  await service.links.supplyDataset({ reference, role }, files);
  datasets.value = await service.datasets.list();
}

/** Throws unless the files are the weights that the link names. The weights are stored either way. */
export async function supplyFolder({ experiment }: Link, name: string, files: File[]): Promise<void> {
  await (isGgufName(name) ? addGgufFiles(files) : addModelFolder(files, splitQuantization(name).quantization));
  if (!experiment.models.some((spec) => spec.name === name && findModelEntry(spec, models.value)))
    throw new InputError(`Those are not the files of the link's ${name}. They can stand in for it, as a replication.`);
}

/** Call only once the user has agreed: nothing from the link is stored, fetched or run before this. */
export async function reproduce({ hash }: Link, experiment: Experiment): Promise<void> {
  await service.links.storeDatasets(hash);
  await startRun(experiment, { fresh: true, reproduces: hash }).catch((error: unknown) => {
    throw withVisitorsAdvice(error, 'choose that under "Run it on another model"');
  });
}
