// Winnow downloads a model's files itself, and leaves them in the caches where WebLLM looks first. WebLLM's own
// downloads are never retried or checked, report no progress within a file, and cannot go through the relay.
import { at, sum, times } from "../../../core/lists.ts";
import type { Site } from "../../../io/download.ts";
import { sha256 } from "../../../io/hash.ts";
import { libraryConfigUrls, type ModelEntry } from "../../catalogue/model-entry.ts";
import type { DownloadProgress, Transfer } from "../../engine.ts";
import { WEBLLM_CACHES, webLLMFolder } from "../../files/cache-names.ts";
import { isMissing, fetchCached, type FileRequest } from "../../files/fetch-cached.ts";

const PARALLEL_DOWNLOADS = 4;

interface ShardRequest extends Pick<FileRequest, "key" | "source"> {
  nbytes: number;
  sha256?: string;
}

/** Returns the library, and the URL under which WebLLM will find it in the cache. */
export async function fetchLibrary(
  entry: ModelEntry,
  transfer: Transfer,
): Promise<{ url: string; hash: string; bytes: ArrayBuffer }> {
  const sources = entry.libraries.map((address) => new URL(address, transfer.site.base).href);
  const file = await fetchFirstAvailable(sources, { cache: WEBLLM_CACHES.library, check: checkWasm }, transfer);
  const bytes = await file.arrayBuffer();
  return { url: at(sources, 0), hash: await sha256(bytes), bytes };
}

/** The config that an official library was compiled for. Null if its publisher has none. */
export async function fetchLibraryConfig(entry: ModelEntry, transfer: Transfer): Promise<unknown> {
  const wanted = { cache: WEBLLM_CACHES.config, check: checkJson };
  const file = await fetchFirstAvailable(libraryConfigUrls(entry), wanted, transfer).catch((error: unknown) => {
    if (!isMissing(error)) throw error;
  });
  return file ? JSON.parse(await file.text()) : null;
}

/** Tries each source in turn. The file is always cached under the first source's URL. */
async function fetchFirstAvailable(
  sources: readonly string[],
  wanted: Omit<FileRequest, "key" | "source">,
  transfer: Transfer,
): Promise<Blob> {
  for (let index = 0; ; index++) {
    try {
      return await fetchCached({ ...wanted, key: at(sources, 0), source: at(sources, index) }, transfer);
    } catch (error) {
      if (!isMissing(error) || index === sources.length - 1) throw error;
    }
  }
}

export async function fetchShards(
  shards: readonly ShardRequest[],
  transfer: Transfer,
  onProgress: DownloadProgress,
): Promise<void> {
  const total = sum(shards.map(({ nbytes }) => nbytes));
  const received = shards.map(() => 0);
  // Cancels the other downloads when one fails.
  const aborter = new AbortController();
  const signal = AbortSignal.any(transfer.signal ? [transfer.signal, aborter.signal] : [aborter.signal]);

  await inParallel([...shards.entries()], async ([index, shard]) => {
    const onBytes = (bytes: number): void => {
      received[index] = bytes;
      onProgress(sum(received), total);
    };
    const check = (file: Blob): Promise<void> => checkShard(file, shard);
    const wanted = { cache: WEBLLM_CACHES.model, key: shard.key, source: shard.source, check, onProgress: onBytes };
    received[index] = (await fetchCached(wanted, { ...transfer, signal })).size;
  }).finally(() => aborter.abort());
}

/** Fetches a few files at a time, and starts no more after a failure. */
export async function inParallel<File>(files: readonly File[], fetchOne: (file: File) => Promise<void>): Promise<void> {
  const queue = [...files];
  async function work(): Promise<void> {
    for (let file = queue.shift(); file !== undefined; file = queue.shift()) await fetchOne(file);
  }
  await Promise.all(times(PARALLEL_DOWNLOADS, work)).finally(() => queue.splice(0));
}

export function modelFile(entry: ModelEntry, folder: string, name: string, site: Site): FileRequest {
  const source = new URL(folder + name, site.base).href;
  return { cache: WEBLLM_CACHES.model, key: new URL(name, webLLMFolder(entry, site)).href, source };
}

export async function checkJson(file: Blob): Promise<void> {
  try {
    JSON.parse(await file.text());
  } catch {
    throw new Error("the reply is not JSON. A proxy or sign-in page may be in the way");
  }
}

async function checkWasm(file: Blob): Promise<void> {
  if (!WebAssembly.validate(await file.arrayBuffer())) throw new Error("the reply is not WebAssembly");
}

async function checkShard(file: Blob, shard: ShardRequest): Promise<void> {
  if (file.size !== shard.nbytes) throw new Error(`it has ${file.size} bytes instead of ${shard.nbytes}`);
  if (shard.sha256 && shard.sha256 !== (await sha256(await file.arrayBuffer()))) {
    throw new Error("its checksum is wrong");
  }
}
