// GGUF models stored in this browser. A file is kept in chunks, so that its download resumes after a restart.
import { createSHA256 } from "hash-wasm";
import { InputError } from "../../../core/errors.ts";
import { sum } from "../../../core/lists.ts";
import type { StoredModel } from "../../engine.ts";
import { cacheFile, deleteCachedFiles, matchChecked } from "../../files/checked-cache.ts";
import {
  deleteGgufRecord,
  GGUF_CACHE,
  type GgufFile,
  type GgufRecord,
  listGgufRecords,
} from "../../files/gguf-records.ts";
import { STORE_ORIGIN } from "../../files/records.ts";
import { PRACTICE_GGUF } from "../../gguf-name.ts";
import type { FileDigest } from "../../files/model-store.ts";

const CHUNK_BYTES = 2 ** 25;
const CHUNKS = `${STORE_ORIGIN}gguf/chunks/`;

/** Streams the file from an offset. */
type Source = (from: number) => AsyncIterable<Uint8Array>;

/** The file, if all of it is stored and intact. Its last chunk is stored only once the whole has the right hash. */
export async function readStoredGguf(file: GgufFile): Promise<Blob | undefined> {
  const stored = new Blob(await readChunks(file));
  return stored.size === file.size ? stored : undefined;
}

/** Stores whatever is missing of the file, and returns the hash of the whole. */
export async function storeGguf(file: GgufFile, source: Source, onBytes: (bytes: number) => void): Promise<FileDigest> {
  const hash = await createSHA256();
  // A short chunk is the last, after which there is nothing to ask for. Asking for it again checks the whole.
  const kept = (await readChunks(file)).filter(({ size }) => size === CHUNK_BYTES);
  if (kept.length * CHUNK_BYTES === file.size) kept.pop();
  for (const chunk of kept) hash.update(new Uint8Array(await chunk.arrayBuffer()));

  const pending = new Uint8Array(CHUNK_BYTES);
  let [index, filled] = [kept.length, 0];
  const flush = (): Promise<void> =>
    cacheFile(chunkKey(file, index++), pending.slice(0, filled), file.name, GGUF_CACHE);
  for await (let bytes of source(index * CHUNK_BYTES)) {
    hash.update(bytes);
    while (bytes.length > 0) {
      if (filled === CHUNK_BYTES) filled = await flush().then(() => 0);
      const fitting = bytes.subarray(0, CHUNK_BYTES - filled);
      pending.set(fitting, filled);
      [filled, bytes] = [filled + fitting.length, bytes.subarray(fitting.length)];
    }
    onBytes(index * CHUNK_BYTES + filled);
  }

  const digest = { sha256: hash.digest(), size: index * CHUNK_BYTES + filled };
  if ((file.sha256 ?? digest.sha256) !== digest.sha256 || (file.size ?? digest.size) !== digest.size) {
    await deleteCachedFiles([GGUF_CACHE], (url) => url.startsWith(chunkKey(file, "")));
    throw new InputError(`${file.name} changed while it was being read, or arrived damaged. Try again.`);
  }
  await flush();
  return digest;
}

/** How many bytes of these files are stored. It does not check them. */
export async function countStoredBytes(files: readonly GgufFile[]): Promise<number> {
  const keys = (await (await caches.open(GGUF_CACHE)).keys()).map(({ url }) => url);
  const bytesOf = (file: GgufFile): number =>
    keys.filter((url) => url.startsWith(chunkKey(file, ""))).length * CHUNK_BYTES;
  return sum(files.map((file) => Math.min(bytesOf(file), file.size ?? Infinity)));
}

export function measureGgufs(records: readonly GgufRecord[]): Promise<StoredModel[]> {
  const measure = async (record: GgufRecord): Promise<StoredModel> => {
    const bytes = await countStoredBytes(record.files);
    return { name: record.name, bytes, total: totalBytes(record), storedBytes: bytes };
  };
  return Promise.all(records.filter(({ name }) => name !== PRACTICE_GGUF).map(measure));
}

export function totalBytes({ files, header }: GgufRecord): number {
  return Math.max(header.bytes, sum(files.map(({ size }) => size ?? 0)));
}

export async function deleteGguf(name: string): Promise<void> {
  await deleteGgufRecord(name);
  await deleteUnusedChunks();
}

/** A model's record is saved before its first chunk, so this spares a download that is under way. */
export async function deleteUnusedChunks(): Promise<void> {
  const cache = await caches.open(GGUF_CACHE);
  const chunks = (await cache.keys()).filter(({ url }) => url.startsWith(CHUNKS));
  const used = (await listGgufRecords()).flatMap(({ files }) => files.map((file) => chunkKey(file, "")));
  for (const chunk of chunks) if (!used.some((start) => chunk.url.startsWith(start))) await cache.delete(chunk);
}

/** The chunks from the start of the file, up to the first that is missing or damaged. */
async function readChunks(file: GgufFile): Promise<Blob[]> {
  const cache = await caches.open(GGUF_CACHE);
  const chunks: Blob[] = [];
  for (let chunk; (chunk = await matchChecked(cache, chunkKey(file, chunks.length)));) chunks.push(chunk);
  return chunks;
}

function chunkKey({ key }: GgufFile, index: number | ""): string {
  return `${CHUNKS}${key}/${index}`;
}
