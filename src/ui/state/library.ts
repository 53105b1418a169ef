// The worker client, and what this browser has: its GPU, the models on offer, and stored datasets and runs.
import { batch, signal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { BUILT_IN_MODELS } from "../../engines/catalogue/built-in-models.ts";
import { GGUF_MODELS } from "../../engines/catalogue/gguf-models.ts";
import type { ModelEntry } from "../../engines/catalogue/model-entry.ts";
import { type Gpu, probeGpu } from "../../engines/gpu.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { WorkerClient } from "../../worker/client.ts";

export const client = new WorkerClient();
export const { service } = client;

export const gpu = signal<Gpu | null>(null);
/** Why there is no GPU. */
export const gpuProblem = signal<string | null>(null);
export const models = signal<readonly ModelEntry[]>([...BUILT_IN_MODELS, ...GGUF_MODELS]);
export const datasets = signal<DatasetSummary[]>([]);
/** Newest first; null until read. */
export const runs = signal<RunRecord[] | null>(null);
/** The names that the user has given to runs, by id. They are no part of a record, so no file or link holds them. */
export const runNames = signal<ReadonlyMap<string, string>>(new Map());
/** True once the GPU has been probed and the lists have been read. */
export const libraryLoaded = signal(false);
/** An error that is shown above every view. */
export const globalError = signal<string | null>(null);

export async function loadLibrary(): Promise<void> {
  const probing = probeGpu().then(
    (found) => (gpu.value = found),
    (error: unknown) => (gpuProblem.value = messageOf(error)),
  );
  const listing = service.models.list().then((listed) => (models.value = listed), showGlobalError);
  await Promise.all([probing, listing, refreshLibrary().catch(showGlobalError)]);
  libraryLoaded.value = true;
}

/** Reads the stored runs and datasets again. The run `keeping` stays as shown, since it may be ahead of storage. */
export async function refreshLibrary(keeping?: string | null): Promise<void> {
  const [stored, names, summaries] = await Promise.all([
    service.runs.list(),
    service.runs.names(),
    service.datasets.list(),
  ]);
  const shown = runs.value?.find(({ id }) => id === keeping);
  batch(() => {
    // The error said why the first attempt failed.
    if (libraryLoaded.value && runs.value === null) globalError.value = null;
    const others = stored.filter(({ id }) => id !== shown?.id);
    runs.value = [...others, ...(shown ? [shown] : [])].sort((a, b) => b.startedAt.localeCompare(a.startedAt));
    runNames.value = names;
    datasets.value = summaries;
  });
}

export function showGlobalError(error: unknown): void {
  globalError.value = messageOf(error);
}

/** False for a software GPU, and until the GPU has been probed. */
export function hasRealGpu(): boolean {
  return gpu.value?.software === false;
}
