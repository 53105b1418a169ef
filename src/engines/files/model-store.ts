// Custom models stored in this browser. Files are keyed by hash, so changed content never matches an old copy.
import type { Quantization } from "../quantization.ts";
import { WEBLLM_CACHES } from "./cache-names.ts";
import { deleteCachedFiles, readCachedFile } from "./checked-cache.ts";
import {
  type DamagedRecord,
  deleteRecord,
  listDamagedRecords,
  listRecords,
  type RecordKind,
  saveRecord,
  STORE_ORIGIN,
} from "./records.ts";

const RECORDS = "winnow/own-models";
const MODELS: RecordKind<CustomModel> = {
  cache: RECORDS,
  path: "models",
  textsOf: ({ name, pin, base, texts, weights }) => [
    name,
    pin,
    base,
    ...[texts, weights].flatMap((files) => Object.values(files).map(({ sha256 }) => sha256)),
  ],
};

export interface FileDigest {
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
  texts: Record<string, FileDigest>;
  weights: Record<string, FileDigest>;
  /** If set, the original weights are not stored, only the quantised shards in the model's folder. */
  quantization?: Quantization;
}

/** How far a file has been read, with the state of its hash there. */
export interface ReadPosition {
  offset: number;
  hashState: number[];
}

export interface QuantizeProgress {
  /** By file name. */
  places: Record<string, ReadPosition>;
  storedBytes: number;
  /** Hashes of the embeddings and the head, if the checkpoint has both and they must be equal. */
  hashes: Record<string, string>;
  /** Whether every file has been read, and has the hash that it should. */
  finished: boolean;
}

export function fileKey({ sha256 }: FileDigest): string {
  return `${STORE_ORIGIN}files/${sha256}`;
}

/** Where WebLLM is told that the model is. */
export function storedModelFolder(pin: string): string {
  return `${STORE_ORIGIN}${pin}/resolve/main/`;
}

export function progressKey({ pin }: Pick<CustomModel, "pin">): string {
  return `${storedModelFolder(pin)}progress.json`;
}

export async function readQuantizeProgress(model: Pick<CustomModel, "pin">): Promise<QuantizeProgress> {
  const cached = await readCachedFile(progressKey(model));
  return cached
    ? (JSON.parse(await cached.text()) as QuantizeProgress)
    : { places: {}, storedBytes: 0, hashes: {}, finished: false };
}

export async function readStoredFile(digest: FileDigest): Promise<Blob | undefined> {
  return (await (await caches.open(WEBLLM_CACHES.model)).match(fileKey(digest)))?.blob();
}

export const listModelRecords = (): Promise<CustomModel[]> => listRecords(MODELS);
export const listDamagedModels = (): Promise<DamagedRecord[]> => listDamagedRecords(MODELS);
export const saveModelRecord = (model: CustomModel): Promise<void> => saveRecord(MODELS, model);

export function deleteCustomModel(name: string): Promise<void> {
  return withStoreLock(undefined, async () => {
    await deleteRecord(MODELS, name);
    await deleteUnusedFiles();
  });
}

/** The hash of the file at `address`, if the host still reports the same `stamp` (its version headers). */
export async function readKnownHash(address: string, stamp: string): Promise<FileDigest | undefined> {
  const cached = await (await caches.open(RECORDS)).match(stampKey(address));
  const seen = (await cached?.json().catch(() => undefined)) as { stamp: string; facts: FileDigest } | undefined;
  return seen?.stamp === stamp ? seen.facts : undefined;
}

export async function saveKnownHash(address: string, stamp: string, digest: FileDigest): Promise<void> {
  await (await caches.open(RECORDS)).put(stampKey(address), Response.json({ stamp, facts: digest }));
}

/** Locks the store across tabs. Otherwise a cleanup could delete the files of a model that is still being opened. */
export async function withStoreLock<T>(signal: AbortSignal | undefined, change: () => Promise<T>): Promise<T> {
  return await navigator.locks.request("winnow-own-models", { signal }, change);
}

/** Deletes the files that no model uses. Call only within `withStoreLock`. */
export async function deleteUnusedFiles(): Promise<void> {
  const used = (await listModelRecords()).flatMap(({ pin, texts, weights, quantization }) => [
    storedModelFolder(pin),
    ...Object.values({ ...texts, ...(!quantization && weights) }).map(fileKey),
  ]);
  const isUnused = (url: string): boolean => url.startsWith(STORE_ORIGIN) && !used.some((key) => url.startsWith(key));
  await deleteCachedFiles([WEBLLM_CACHES.model, WEBLLM_CACHES.config], isUnused);
}

function stampKey(address: string): string {
  return `${STORE_ORIGIN}stamps?${new URLSearchParams({ address }).toString()}`;
}
