// Downloads a model's file into the Cache API, unless an intact copy is there already.
import { messageOf } from "../../core/errors.ts";
import { download, DownloadError, type DownloadOptions } from "../../io/download.ts";
import type { Transfer } from "../engine.ts";
import { keepFile, keptFile } from "./checked-cache.ts";

export interface Wanted extends Pick<DownloadOptions, "check" | "onProgress"> {
  cache: string;
  /** The address that WebLLM will ask for. */
  key: string;
  /** Where the file really is. */
  source: string;
  /** The content to use if the host answers 404. */
  ifMissing?: string;
}

export async function obtain(
  { cache: name, key, source, ifMissing, ...options }: Wanted,
  transfer: Transfer,
): Promise<Blob> {
  const cache = await caches.open(name);
  // The page's own files change from release to release under one address, so they are always read afresh.
  const kept = source.startsWith(transfer.site.base) ? undefined : await keptFile(cache, key, options.check);
  if (kept) return kept;

  const file = await download(source, { ...transfer, ...options }).catch((error: unknown) => {
    if (ifMissing !== undefined && isMissing(error)) return new Blob([ifMissing]);
    throw error;
  });
  await keep({ cache: name, key, source }, file);
  return file;
}

export async function keep({ cache, key, source }: Wanted, content: BlobPart): Promise<void> {
  await keepFile(await caches.open(cache), key, new Blob([content])).catch((error: unknown) => {
    throw new Error(
      `The browser could not store ${source} (${messageOf(error)}). Free some disk space, and do not use a private window.`,
      { cause: error },
    );
  });
}

export function isMissing(error: unknown): boolean {
  return error instanceof DownloadError && error.status === 404;
}
