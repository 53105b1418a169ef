import type { Question } from "../../core/question.ts";
import { openLocal } from "../../datasets/sources/open-dataset.ts";
import { listAvailableModels } from "../../engines/catalogue/catalogue.ts";
import { probeGpu } from "../../engines/gpu.ts";
import { type DatasetUse, listDatasetUses } from "../../experiment/dataset-uses.ts";
import { parseExperiment } from "../../experiment/schema.ts";
import { findFallbackModel } from "../../links/fallback-model.ts";
import { type CreatedLink, makeLink, type SharingOptions } from "../../links/make-link.ts";
import { readLink } from "../../links/read-link.ts";
import { compareWithLink, type Reproduction } from "../../links/reproduction/compare-with-link.ts";
import { embeddedDatasets, openMatchingDataset } from "../../links/supply-datasets.ts";
import { createNetwork, localFiles } from "../../session/find-dataset.ts";
import { storedRunFile } from "../../storage/stored-run-file.ts";
import type { ServiceContext } from "./context.ts";
import { listStored } from "./models.ts";
import { verifiedRunFile } from "./verified-run-file.ts";

export async function make(context: ServiceContext, id: string, allowed: SharingOptions): Promise<CreatedLink> {
  const { store } = context;
  const run = await verifiedRunFile(store, id);
  const sets = new Map<string, Question[]>();
  for (const { pin } of listDatasetUses(run.experiment).map(({ reference }) => reference)) {
    const questions = pin !== null && (await store.getQuestions(pin));
    if (questions) sets.set(pin, questions);
  }
  const downloads = await listStored(context);
  return makeLink(run, allowed, { sets, weights: new Map(downloads.map(({ name, total }) => [name, total])) });
}

/** Compares a run with the link that it was made from. */
export async function reproduction({ store }: ServiceContext, id: string): Promise<Reproduction> {
  const run = await storedRunFile(store, id);
  return compareWithLink(await readLink(run.environment.reproduces ?? ""), run);
}

/** Stores the sets that travel inside a link. */
export async function storeDatasets({ store }: ServiceContext, hash: string): Promise<void> {
  const stored = new Set((await store.listDatasets()).map(({ reference }) => reference.pin));
  for (const opened of embeddedDatasets(await readLink(hash))) {
    const { pin } = opened.summary.reference;
    if (!stored.has(pin) || !(await store.getQuestions(pin))) await store.putDataset(opened);
  }
}

/** Stores the visitor's files as a set that a link names, if they hold its questions. */
export async function supplyDataset(
  { store, site }: ServiceContext,
  set: DatasetUse,
  files: readonly File[],
): Promise<void> {
  const network = createNetwork({ store, site, onProgress: () => undefined });
  const source = files.map(({ name }) => name).join(", ");
  await store.putDataset(
    await openMatchingDataset(set, (reference) =>
      openLocal({ ...reference, source }, set.role, localFiles(files), network),
    ),
  );
}

/** For the command, which cannot ask: throws, and suggests another model, if this GPU cannot run a model. */
export async function checkModelsRun(_: ServiceContext, given: unknown): Promise<void> {
  const experiment = parseExperiment(given);
  // Without a GPU, the run itself says whether it needs one.
  const gpu = await probeGpu().catch(() => null);
  const models = await listAvailableModels();
  const fallbacks = experiment.models.map((spec) => gpu && findFallbackModel(spec, models, gpu));
  const reasons = fallbacks.flatMap((fallback) => fallback?.reason ?? []);
  if (reasons.length > 0 && fallbacks.every((fallback) => fallback?.nearest !== null)) {
    const names = experiment.models.map(({ name }, index) => fallbacks[index]?.nearest ?? name);
    throw new Error(`${reasons.join(" ")} For a replication on the nearest model, add --model ${names.join()}`);
  }
}
