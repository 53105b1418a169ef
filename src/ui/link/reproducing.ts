// What a visitor can do with a link, given what this browser has.
import { InputError } from "../../core/errors.ts";
import { findGpuProblem } from "../../engines/catalogue/gpu-requirements.ts";
import { splitQuantization } from "../../engines/quantization.ts";
import { withoutPin } from "../../experiment/pins.ts";
import type { DatasetUse } from "../../experiment/dataset-uses.ts";
import type { Experiment, ModelSpec } from "../../experiment/schema.ts";
import { findFallbackModel } from "../../links/fallback-model.ts";
import { findModelEntry, isFolder, withVisitorsAdvice } from "../../links/models.ts";
import type { Link } from "../../links/read-link.ts";
import { datasetsToSupply, listRequiredDownloads, type RequiredDownload } from "../../links/required-downloads.ts";
import { downloads } from "../state/downloads.ts";
import { datasets, gpu, gpuProblem, models, service } from "../state/library.ts";
import { openFolder } from "../state/own-weights.ts";
import { startRun } from "../state/running.ts";

/** For each of a link's models: the name of another, or `AS_NOW`. Undefined leaves it to `offerFor`. */
export type Choices = readonly (string | undefined)[];

/** The link's own model; and that one without its pin, for when its publisher has changed it. */
export const AS_SENT = "";
export const AS_NOW = " ";

export interface ModelChoice {
  name: string;
  chosen: string;
  /** Titles, by value. */
  choices: Record<string, string>;
  /** Why it is not the link's own that is offered. */
  reason?: string;
}

export interface Offer {
  experiment: Experiment;
  isReplication: boolean;
  models: ModelChoice[];
  needs: RequiredDownload[];
  /** The sets that the visitor has yet to give. */
  missing: DatasetUse[];
  /** Likewise the folders of weights, by name. */
  folders: string[];
  /** Why it cannot be run in this browser. */
  obstacle: string | null;
}

export function offerFor(link: Link, choices: Choices): Offer {
  const found = gpu.value;
  const runnable = models.value
    .filter((entry) => found && findGpuProblem(entry, found) === null)
    .map(({ name }) => name);
  const offered = link.experiment.models.map((spec, index) => {
    const standIn = found && findFallbackModel(spec, models.value, found);
    const own: Record<string, string> = standIn?.nearest
      ? {}
      : { [AS_SENT]: "The link's own", [AS_NOW]: "The link's own, with its files as they are now" };
    const others = runnable.filter((name) => name !== spec.name).map((name) => [name, name] as const);
    const chosen = choices[index] ?? standIn?.nearest ?? AS_SENT;
    const reason = standIn?.nearest
      ? `${standIn.reason} The nearest that this GPU can run is ${standIn.nearest}.`
      : standIn?.reason;
    const model: ModelSpec =
      chosen === AS_SENT ? spec : chosen === AS_NOW ? withoutPin(spec) : { name: chosen, pin: null };
    return { model, choice: { name: spec.name, chosen, choices: { ...own, ...Object.fromEntries(others) }, reason } };
  });

  const experiment = { ...link.experiment, models: offered.map(({ model }) => model) };
  const pins = new Set<string | null>(datasets.value.map(({ reference }) => reference.pin));
  const whole = downloads.value.filter(({ bytes, total }) => bytes === total);
  return {
    experiment,
    isReplication: offered.some(({ choice }) => choice.chosen !== AS_SENT),
    models: offered.map(({ choice }) => choice),
    needs: listRequiredDownloads(link, experiment, models.value, { pins, models: new Set(whole.map(({ name }) => name)) }),
    missing: datasetsToSupply(link).filter(({ reference }) => !pins.has(reference.pin)),
    folders: experiment.models
      .filter((spec) => isFolder(spec) && !findModelEntry(spec, models.value))
      .map(({ name }) => name),
    obstacle: experiment.models.some(({ endpoint }) => endpoint === undefined) ? gpuProblem.value : null,
  };
}

export async function supply(set: DatasetUse, files: File[]): Promise<void> {
  const { reference, role } = set;
  await service.links.supplyDataset({ reference, role }, files);
  datasets.value = await service.datasets.list();
}

/** Throws unless the folder holds the weights that the link names. They are kept all the same. */
export async function supplyFolder({ experiment }: Link, name: string, files: File[]): Promise<void> {
  await openFolder(files, splitQuantization(name).quantization);
  if (!experiment.models.some((spec) => spec.name === name && findModelEntry(spec, models.value)))
    throw new InputError(`Those are not the files of the link's ${name}. They can stand in for it, as a replication.`);
}

/** This is the visitor's agreement: nothing of the link's is stored or fetched before it. */
export async function reproduce({ hash }: Link, experiment: Experiment): Promise<void> {
  await service.links.storeDatasets(hash);
  await startRun(experiment, undefined, { fresh: true, reproduces: hash }).catch((error: unknown) => {
    throw withVisitorsAdvice(error, 'choose that under "Run it on another model"');
  });
}
