// Model files in the Cache API. Each is stored with its hash, so that a file damaged on disk is detected.
import { messageOf } from "../../core/errors.ts";
import type { DownloadOptions } from "../../io/download.ts";
import { sha256 } from "../../io/hash.ts";
import { WEBLLM_CACHES } from "./cache-names.ts";

const HASH = "X-Winnow-Hash";
/** Files are hashed in slices, since a file can be larger than the largest ArrayBuffer. */
const SLICE_BYTES = 2 ** 25;

/** An intact identical copy is left in place, since replacing it would need room for both. */
export async function putChecked(cache: Cache, key: string, file: Blob): Promise<void> {
  const hash = await hashOf(file);
  const isSame = (await cache.match(key))?.headers.get(HASH) === hash && (await matchChecked(cache, key)) !== undefined;
  if (!isSame) await cache.put(key, new Response(file, { headers: { [HASH]: hash } }));
}

/** A damaged file is deleted, and counts as missing. `check` validates a file that was stored without a hash. */
export async function matchChecked(
  cache: Cache,
  key: string,
  check?: DownloadOptions["check"],
): Promise<Blob | undefined> {
  const cached = await cache.match(key);
  if (!cached) return undefined;
  try {
    const file = await cached.blob();
    const hash = cached.headers.get(HASH);
    if (hash === null) await check?.(file);
    if (hash === null || hash === (await hashOf(file))) return file;
  } catch {
    // An unreadable file is treated as damaged.
  }
  await cache.delete(key);
  return undefined;
}

/** `label` names the file in the error if it cannot be stored. */
export async function cacheFile(
  key: string,
  content: BlobPart,
  label: string,
  cache = WEBLLM_CACHES.model,
): Promise<void> {
  await putChecked(await caches.open(cache), key, new Blob([content])).catch((error: unknown) => {
    throw new Error(
      `The browser could not store ${label} (${messageOf(error)}). Free some disk space, and do not use a private window.`,
      { cause: error },
    );
  });
}

export async function readCachedFile(key: string): Promise<Blob | undefined> {
  return matchChecked(await caches.open(WEBLLM_CACHES.model), key);
}

export async function deleteCachedFiles(cacheNames: string[], matches: (url: string) => boolean): Promise<void> {
  for (const name of cacheNames) {
    const cache = await caches.open(name);
    for (const { url } of await cache.keys()) if (matches(url)) await cache.delete(url);
  }
}

async function hashOf(file: Blob): Promise<string> {
  const hashes = [];
  for (let start = 0; start < file.size; start += SLICE_BYTES)
    hashes.push(await sha256(await file.slice(start, start + SLICE_BYTES).arrayBuffer()));
  return sha256(hashes.join());
}
