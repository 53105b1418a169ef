import { signal } from "@preact/signals";
import type { StoredModel } from "../../engines/engine.ts";
import { requestPersistence } from "../../recovery/quota-guard.ts";
import { inNewWorker } from "../../worker/client.ts";
import { announceChange } from "./library-changes.ts";
import { models, service, showGlobalError } from "./library.ts";
import { trackTransfer, type TransferProgress } from "./transfer-progress.ts";

/** The models that are stored in this browser, completely or in part. */
export const downloads = signal<StoredModel[]>([]);
export const downloading = signal<TransferProgress | null>(null);

export function isDownloaded(name: string): boolean {
  return downloads.value.some((download) => download.name === name && download.bytes === download.total);
}

export async function refreshDownloads(): Promise<void> {
  // Without the Cache API, as in an insecure context, nothing can have been downloaded.
  if (!("caches" in globalThis)) return;
  // Custom models are listed only while their files are stored, so refresh that list too.
  models.value = await service.models.list();
  downloads.value = (await service.models.listStored()).filter(
    ({ name, bytes }) => bytes > 0 || models.value.some((model) => model.family === "custom" && model.name === name),
  );
}

export async function download(name: string): Promise<void> {
  requestPersistence();
  await trackTransfer(downloading, name, (onProgress, signal) =>
    inNewWorker((service) => service.models.download(name, onProgress), signal),
  ).finally(() => refreshDownloads().catch(showGlobalError));
}

export async function deleteDownload(name: string): Promise<void> {
  await service.models.remove(name);
  announceChange();
  await refreshDownloads();
}
