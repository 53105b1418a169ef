// Custom models stored in this browser. Files are keyed by hash, so changed content never matches an old copy.
import type { Quantization } from "../quantization.ts";
import { WEBLLM_CACHES } from "./cache-names.ts";
import { keptFile } from "./checked-cache.ts";

/** No such host exists, so a file that is missing from the cache is never requested from anyone. */
const SHELF = "https://own-models.invalid/";
const RECORDS = "winnow/own-models";

export interface FileFacts {
  sha256: string;
  size: number;
}

/** A custom model as it was when last opened. Stored as JSON, so its keys must not change. */
export interface CustomModel {
  name: string;
  /** A hash of every file that is used. */
  pin: string;
  /** The catalogue model whose library it runs on. */
  base: string;
  /** Where missing weights can be downloaded. Null for a folder that was chosen in the page. */
  address: string | null;
  /** Its configuration and tokenizer, by file name. */
  texts: Record<string, FileFacts>;
  weights: Record<string, FileFacts>;
  /** If set, the original weights are not stored, only the quantised shards in the model's folder. */
  quantization?: Quantization;
}

/** How far a file has been read, with the state of its hash there. */
export interface ReadingPlace {
  offset: number;
  hashState: number[];
}

export interface QuantizingProgress {
  /** By file name. */
  places: Record<string, ReadingPlace>;
  storedBytes: number;
  /** Hashes of the embeddings and the head, if the checkpoint has both and they must be equal. */
  hashes: Record<string, string>;
  /** Whether every file has been read, and has the hash that it should. */
  finished: boolean;
}

export function keyOfFile({ sha256 }: FileFacts): string {
  return `${SHELF}files/${sha256}`;
}

/** Where WebLLM is told that the model is. */
export function folderOnShelf(pin: string): string {
  return `${SHELF}${pin}/resolve/main/`;
}

export function keyOfProgress({ pin }: Pick<CustomModel, "pin">): string {
  return `${folderOnShelf(pin)}progress.json`;
}

export async function quantizingProgress(model: Pick<CustomModel, "pin">): Promise<QuantizingProgress> {
  const kept = await keptFile(await caches.open(WEBLLM_CACHES.model), keyOfProgress(model));
  return kept
    ? (JSON.parse(await kept.text()) as QuantizingProgress)
    : { places: {}, storedBytes: 0, hashes: {}, finished: false };
}

export async function shelvedFile(facts: FileFacts): Promise<Blob | undefined> {
  return (await (await caches.open(WEBLLM_CACHES.model)).match(keyOfFile(facts)))?.blob();
}

export async function shelvedModels(): Promise<CustomModel[]> {
  // A page that is not secure has no Cache API.
  if (!("caches" in globalThis)) return [];
  const cache = await caches.open(RECORDS);
  const records = await cache.matchAll(`${SHELF}models`, { ignoreSearch: true });
  return Promise.all(records.map((record) => record.json() as Promise<CustomModel>));
}

/** Replaces any stored model of that name. */
export async function shelve(model: CustomModel): Promise<void> {
  await (await caches.open(RECORDS)).put(keyOfModel(model.name), Response.json(model));
}

export function unshelve(name: string): Promise<void> {
  return changingShelf(undefined, async () => {
    await (await caches.open(RECORDS)).delete(keyOfModel(name));
    await sweep();
  });
}

/** The hash of the file at `address`, if the host still reports the same `stamp` (its version headers). */
export async function recallFile(address: string, stamp: string): Promise<FileFacts | undefined> {
  const kept = await (await caches.open(RECORDS)).match(keyOfStamp(address));
  const seen = (await kept?.json()) as { stamp: string; facts: FileFacts } | undefined;
  return seen?.stamp === stamp ? seen.facts : undefined;
}

export async function rememberFile(address: string, stamp: string, facts: FileFacts): Promise<void> {
  await (await caches.open(RECORDS)).put(keyOfStamp(address), Response.json({ stamp, facts }));
}

/** Locks the store across tabs. Otherwise a cleanup could delete the files of a model that is still being opened. */
export async function changingShelf<T>(signal: AbortSignal | undefined, change: () => Promise<T>): Promise<T> {
  return await navigator.locks.request("winnow-own-models", { signal }, change);
}

/** Deletes the files that no model uses. Call only within `withStoreLock`. */
export async function sweep(): Promise<void> {
  const used = (await shelvedModels()).flatMap(({ pin, texts, weights, quantization }) => [
    folderOnShelf(pin),
    ...Object.values({ ...texts, ...(!quantization && weights) }).map(keyOfFile),
  ]);
  for (const name of [WEBLLM_CACHES.model, WEBLLM_CACHES.config]) {
    const cache = await caches.open(name);
    for (const { url } of await cache.keys()) {
      if (url.startsWith(SHELF) && !used.some((key) => url.startsWith(key))) await cache.delete(url);
    }
  }
}

function keyOfModel(name: string): string {
  return `${SHELF}models?${new URLSearchParams({ name }).toString()}`;
}

function keyOfStamp(address: string): string {
  return `${SHELF}stamps?${new URLSearchParams({ address }).toString()}`;
}
