import type { StoredModel } from "../../engines/engine.ts";
import { requestPersistence } from "../../recovery/quota-guard.ts";
import { inNewWorker } from "../../worker/client.ts";
import { models, service, showProblem } from "./library.ts";
import { signal } from "@preact/signals";

/** The models that are in this browser, in whole or in part. */
export const downloads = signal<StoredModel[]>([]);
export const downloading = signal<(Omit<StoredModel, "storedBytes"> & { cancel: () => void }) | null>(null);

export function isWhole(name: string): boolean {
  return downloads.value.some((download) => download.name === name && download.bytes === download.total);
}

export async function refreshDownloads(): Promise<void> {
  // Without the Cache API, as on a page that is not secure, nothing can have been downloaded.
  if (!("caches" in globalThis)) return;
  // The user's own models come and go with their files.
  models.value = await service.models.list();
  downloads.value = (await service.models.listStored()).filter(
    ({ name, bytes }) => bytes > 0 || models.value.some((model) => model.family === "custom" && model.name === name),
  );
}

export async function download(name: string): Promise<void> {
  requestPersistence();
  const cancelling = new AbortController();
  const cancel = (): void => cancelling.abort();
  const onProgress = (bytes: number, total: number): void => {
    if (downloading.value?.cancel === cancel) downloading.value = { name, bytes, total, cancel };
  };
  downloading.value = { name, bytes: 0, total: 0, cancel };
  try {
    await inNewWorker((service) => service.models.download(name, onProgress), cancelling.signal);
  } catch (error) {
    if (!cancelling.signal.aborted) throw error;
  } finally {
    downloading.value = null;
    await refreshDownloads().catch(showProblem);
  }
}

export async function deleteDownload(name: string): Promise<void> {
  await service.models.remove(name);
  await refreshDownloads();
}
