// Model files in the Cache API. Each is stored with its hash, so that a file damaged on disk is detected.
import type { DownloadOptions } from "../../io/download.ts";
import { sha256 } from "../../io/hash.ts";

const HASH = "X-Winnow-Hash";
/** Files are hashed in slices, since a file can be larger than the largest ArrayBuffer. */
const SLICE_BYTES = 2 ** 25;

/** An intact identical copy is left in place, since replacing it would need room for both. */
export async function keepFile(cache: Cache, key: string, file: Blob): Promise<void> {
  const hash = await hashOf(file);
  const isSame = (await cache.match(key))?.headers.get(HASH) === hash && (await keptFile(cache, key)) !== undefined;
  if (!isSame) await cache.put(key, new Response(file, { headers: { [HASH]: hash } }));
}

/** A damaged file is deleted, and counts as missing. `check` validates a file that was stored without a hash. */
export async function keptFile(cache: Cache, key: string, check?: DownloadOptions["check"]): Promise<Blob | undefined> {
  const kept = await cache.match(key);
  if (!kept) return undefined;
  try {
    const file = await kept.blob();
    const hash = kept.headers.get(HASH);
    if (hash === null) await check?.(file);
    if (hash === null || hash === (await hashOf(file))) return file;
  } catch {
    // An unreadable file is treated as damaged.
  }
  await cache.delete(key);
  return undefined;
}

async function hashOf(file: Blob): Promise<string> {
  const hashes = [];
  for (let start = 0; start < file.size; start += SLICE_BYTES)
    hashes.push(await sha256(await file.slice(start, start + SLICE_BYTES).arrayBuffer()));
  return sha256(hashes.join());
}
