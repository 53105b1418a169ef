// Winnow downloads a model's files itself, and leaves them in the caches where WebLLM looks first. WebLLM's own
// downloads are never retried or checked, report no progress within a file, and cannot go through the relay.
import { at, sum, times } from "../../../core/lists.ts";
import type { Site } from "../../../io/download.ts";
import { sha256 } from "../../../io/hash.ts";
import { libraryConfigsOf, type ModelEntry } from "../../catalogue/model-entry.ts";
import type { Transfer } from "../../engine.ts";
import { WEBLLM_CACHES, webLLMFolder } from "../../files/cache-names.ts";
import { isMissing, obtain, type Wanted } from "../../files/fetch-cached.ts";

const PARALLEL_DOWNLOADS = 4;

interface WantedShard extends Pick<Wanted, "key" | "source"> {
  nbytes: number;
  sha256?: string;
}

/** Returns the library, and the URL under which WebLLM will find it in the cache. */
export async function fetchLibrary(
  entry: ModelEntry,
  transfer: Transfer,
): Promise<{ url: string; hash: string; bytes: ArrayBuffer }> {
  const sources = entry.libraries.map((address) => new URL(address, transfer.site.base).href);
  const bytes = await (
    await firstThatExists(sources, { cache: WEBLLM_CACHES.library, check: checkWasm }, transfer)
  ).arrayBuffer();
  return { url: at(sources, 0), hash: await sha256(bytes), bytes };
}

/** The config that an official library was compiled for. Null if its publisher has none. */
export async function fetchLibraryConfig(entry: ModelEntry, transfer: Transfer): Promise<unknown> {
  const wanted = { cache: WEBLLM_CACHES.config, check: checkJson };
  try {
    return JSON.parse(await (await firstThatExists(libraryConfigsOf(entry), wanted, transfer)).text());
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/** Tries each source in turn. The file is always cached under the first source's URL. */
async function firstThatExists(
  sources: readonly string[],
  wanted: Omit<Wanted, "key" | "source">,
  transfer: Transfer,
): Promise<Blob> {
  for (let index = 0; ; index++) {
    try {
      return await obtain({ ...wanted, key: at(sources, 0), source: at(sources, index) }, transfer);
    } catch (error) {
      if (!isMissing(error) || index === sources.length - 1) throw error;
    }
  }
}

export async function fetchShards(
  shards: readonly WantedShard[],
  transfer: Transfer,
  onProgress: (bytes: number, total: number) => void,
): Promise<void> {
  const total = sum(shards.map(({ nbytes }) => nbytes));
  const received = shards.map(() => 0);
  // Cancels the other downloads when one fails.
  const giveUp = new AbortController();
  const signal = AbortSignal.any(transfer.signal ? [transfer.signal, giveUp.signal] : [giveUp.signal]);

  await inParallel([...shards.entries()], async ([index, shard]) => {
    const wanted: Wanted = {
      cache: WEBLLM_CACHES.model,
      key: shard.key,
      source: shard.source,
      check: (file) => checkShard(file, shard),
      onProgress(bytes) {
        received[index] = bytes;
        onProgress(sum(received), total);
      },
    };
    received[index] = (await obtain(wanted, { ...transfer, signal })).size;
  }).finally(() => giveUp.abort());
}

/** Fetches a few files at a time, and starts no more after a failure. */
export async function inParallel<File>(files: readonly File[], fetchOne: (file: File) => Promise<void>): Promise<void> {
  const queue = [...files];
  async function work(): Promise<void> {
    for (let file = queue.shift(); file !== undefined; file = queue.shift()) await fetchOne(file);
  }
  await Promise.all(times(PARALLEL_DOWNLOADS, work)).finally(() => queue.splice(0));
}

export function modelFile(entry: ModelEntry, folder: string, name: string, site: Site): Wanted {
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
  if (!WebAssembly.validate(await file.arrayBuffer())) throw new Error("the reply is not a WebAssembly library");
}

async function checkShard(file: Blob, shard: WantedShard): Promise<void> {
  if (file.size !== shard.nbytes) throw new Error(`it has ${file.size} bytes instead of ${shard.nbytes}`);
  if (shard.sha256 && shard.sha256 !== (await sha256(await file.arrayBuffer()))) {
    throw new Error("its checksum is wrong");
  }
}
