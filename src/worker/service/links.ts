import { storedRunFile } from "../../storage/stored-run-file.ts";
import type { ServiceContext } from "./context.ts";
import { listStored } from "./models.ts";
import type { Question } from "../../core/question.ts";
import { openLocal } from "../../datasets/sources/open-dataset.ts";
import { listAvailableModels } from "../../engines/catalogue/catalogue.ts";
import { probeGpu } from "../../engines/gpu.ts";
import { parseExperiment } from "../../experiment/schema.ts";
import { type Disclosure, type MadeLink, makeLink } from "../../links/make-link.ts";
import { readLink } from "../../links/read-link.ts";
import { compareWithLink, type Reproduction } from "../../links/reproduction.ts";
import { type NamedSet, setsOf } from "../../links/datasets.ts";
import { standInFor } from "../../links/fallback-model.ts";
import { openMatching, setsInside } from "../../links/supply-datasets.ts";
import { localFiles, createNetwork } from "../../session/find-dataset.ts";

export async function make(context: ServiceContext, id: string, allowed: Disclosure): Promise<MadeLink> {
  const { store } = context;
  const run = await storedRunFile(store, id);
  const sets = new Map<string, Question[]>();
  for (const { pin } of setsOf(run.experiment).map(({ reference }) => reference)) {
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
  for (const opened of setsInside(await readLink(hash))) {
    if (!stored.has(opened.summary.reference.pin)) await store.putDataset(opened);
  }
}

/** Stores the visitor's files as a set that a link names, if they hold its questions. */
export async function supplyDataset(
  { store, site }: ServiceContext,
  set: NamedSet,
  files: readonly File[],
): Promise<void> {
  const network = createNetwork({ store, site, onProgress: () => undefined });
  const source = files.map(({ name }) => name).join(", ");
  await store.putDataset(
    await openMatching(set, (reference) => openLocal({ ...reference, source }, set.role, localFiles(files), network)),
  );
}

/** For the command, which cannot ask: throws, and suggests another model, if this GPU cannot run a model. */
export async function checkModelsRun(_: ServiceContext, given: unknown): Promise<void> {
  const experiment = parseExperiment(given);
  // Without a GPU, the run itself says whether it needs one.
  const gpu = await probeGpu().catch(() => null);
  const models = await listAvailableModels();
  const standIns = experiment.models.map((spec) => gpu && standInFor(spec, models, gpu));
  const reasons = standIns.flatMap((standIn) => standIn?.reason ?? []);
  if (reasons.length > 0 && standIns.every((standIn) => standIn?.nearest !== null)) {
    const names = experiment.models.map(({ name }, index) => standIns[index]?.nearest ?? name);
    throw new Error(`${reasons.join(" ")} For a replication on the nearest model, add --model ${names.join()}`);
  }
}
