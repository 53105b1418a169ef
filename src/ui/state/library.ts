// The worker client, and what this browser has: its GPU, the models on offer, and stored datasets and runs.
import { signal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { BUILT_IN_MODELS } from "../../engines/catalogue/built-in-models.ts";
import type { ModelEntry } from "../../engines/catalogue/model-entry.ts";
import { type Gpu, probeGpu } from "../../engines/gpu.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { WorkerClient } from "../../worker/client.ts";

export const client = new WorkerClient();
export const { service } = client;

export const gpu = signal<Gpu | null>(null);
/** Why there is no GPU. */
export const gpuProblem = signal<string | null>(null);
export const models = signal<readonly ModelEntry[]>(BUILT_IN_MODELS);
export const datasets = signal<DatasetSummary[]>([]);
/** Newest first; null until read. */
export const runs = signal<RunRecord[] | null>(null);
/** True once the GPU has been probed and the lists have been read. */
export const libraryLoaded = signal(false);
/** An error that is shown above every view. */
export const globalError = signal<string | null>(null);

export async function loadLibrary(): Promise<void> {
  const probing = probeGpu().then(
    (found) => (gpu.value = found),
    (error: unknown) => (gpuProblem.value = messageOf(error)),
  );
  const read = async (): Promise<void> => {
    runs.value = await service.runs.list();
    datasets.value = await service.datasets.list();
    models.value = await service.models.list();
  };
  await Promise.all([probing, read().catch(showGlobalError)]);
  libraryLoaded.value = true;
}

export function showGlobalError(error: unknown): void {
  globalError.value = messageOf(error);
}
