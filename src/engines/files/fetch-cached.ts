// Downloads a model's file into the Cache API, unless an intact copy is there already.
import { download, DownloadError, type DownloadOptions } from "../../io/download.ts";
import type { Transfer } from "../engine.ts";
import { cacheFile, matchChecked } from "./checked-cache.ts";

export interface FileRequest extends Pick<DownloadOptions, "check" | "onProgress"> {
  cache: string;
  /** The address that WebLLM will ask for. */
  key: string;
  /** Where the file really is. */
  source: string;
  /** The content to use if the host answers 404. */
  ifMissing?: string;
}

export async function fetchCached(
  { cache: name, key, source, ifMissing, ...options }: FileRequest,
  transfer: Transfer,
): Promise<Blob> {
  const cache = await caches.open(name);
  // The page's own files change from release to release under one address, so they are always read afresh.
  const cached = source.startsWith(transfer.site.base) ? undefined : await matchChecked(cache, key, options.check);
  if (cached) return cached;

  const file = await download(source, { ...transfer, ...options }).catch((error: unknown) => {
    if (ifMissing !== undefined && isMissing(error)) return new Blob([ifMissing]);
    throw error;
  });
  await cacheFile(key, file, source, name);
  return file;
}

export function isMissing(error: unknown): boolean {
  return error instanceof DownloadError && error.status === 404;
}
