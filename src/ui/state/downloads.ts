import { signal } from "@preact/signals";
import { proxy } from "comlink";
import { askToPersist } from "../../recovery/quota-guard.ts";
import type { Download } from "../../engines/webllm/downloads/stored-models.ts";
import { bridge, models, showProblem } from "./library.ts";

/** The models that are in this browser, in whole or in part. */
export const downloads = signal<Download[]>([]);
export const downloading = signal<(Omit<Download, "storedBytes"> & { cancel: () => void }) | null>(null);

export function isWhole(name: string): boolean {
  return downloads.value.some((download) => download.name === name && download.bytes === download.total);
}

export async function refreshDownloads(): Promise<void> {
  // Without the Cache API, as on a page that is not secure, nothing can have been downloaded.
  if (!("caches" in globalThis)) return;
  // The user's own models come and go with their files.
  models.value = await bridge.call((service) => service.listModels());
  downloads.value = (await bridge.call((service, site) => service.listDownloads(site))).filter(
    ({ name, bytes }) => bytes > 0 || models.value.some((model) => model.family === "own" && model.name === name),
  );
}

export async function download(name: string): Promise<void> {
  askToPersist();
  const cancelling = new AbortController();
  const cancel = (): void => cancelling.abort();
  const onProgress = (bytes: number, total: number): void => {
    if (downloading.value?.cancel === cancel) downloading.value = { name, bytes, total, cancel };
  };
  downloading.value = { name, bytes: 0, total: 0, cancel };
  try {
    await bridge.apart((service, site) => service.downloadModel(name, site, proxy(onProgress)), cancelling.signal);
  } catch (error) {
    if (!cancelling.signal.aborted) throw error;
  } finally {
    downloading.value = null;
    await refreshDownloads().catch(showProblem);
  }
}

export async function deleteDownload(name: string): Promise<void> {
  await bridge.call((service, site) => service.deleteModel(name, site));
  await refreshDownloads();
}
