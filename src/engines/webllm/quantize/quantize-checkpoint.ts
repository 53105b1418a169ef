// Quantises a checkpoint into this browser's storage. The work can be interrupted at any moment and resumed. Its shards
// must not be loaded until the progress is `finished`, which is set once every file's hash is verified.
import { InputError } from "../../../core/errors.ts";
import { sum } from "../../../core/lists.ts";
import { sha256 } from "../../../io/hash.ts";
import { WEBLLM_CACHES } from "../../files/cache-names.ts";
import { cacheFile, deleteCachedFiles, readCachedFile } from "../../files/checked-cache.ts";
import type { FileReader } from "../../files/model-folder.ts";
import { storedModelFolder, progressKey, type CustomModel, readQuantizeProgress } from "../../files/model-store.ts";
import type { Quantization } from "../../quantization.ts";
import { EMBEDDINGS, HEAD, type HubConfig, type Parameter, parametersOf } from "../formats/architectures.ts";
import type { Shard } from "../formats/config-files.ts";
import { checkTiedHead, readCheckpoint } from "../formats/safetensors.ts";
import { quantizeFile } from "./quantize-file.ts";
import { MODEL_TYPES } from "./quantize-groups.ts";
import { codeBytesOf, shardOf } from "./shards.ts";

const LABEL = "the quantised weights";

export interface QuantizeJob extends Pick<CustomModel, "pin" | "weights"> {
  config: HubConfig;
  quantization: Quantization;
  read: FileReader;
  signal?: AbortSignal;
  /** In bytes of the checkpoint. */
  onProgress: (bytes: number, total: number) => void;
}

/** Does any remaining work, so it is safe to call again. The shards' paths are relative to the model's folder. */
export async function quantizeCheckpoint(job: QuantizeJob): Promise<Shard[]> {
  await navigator.locks.request(`winnow-quantize ${job.pin}`, { signal: job.signal }, async () => {
    try {
      const { places, finished } = await readQuantizeProgress(job);
      if (!finished) await storeShards(job);
      if (Object.keys(places).length === 0 || (await hasEveryShard(job))) return;
      // Something that was stored earlier has been damaged or evicted.
      await discard(job);
      await storeShards(job);
    } catch (error) {
      // After a failed download or a full disk, the finished shards are kept for the next attempt.
      if (error instanceof InputError) await discard(job);
      throw error;
    }
  });
  return parametersOf(job.config).map((parameter) => shardOf(parameter, job.quantization));
}

async function storeShards(job: QuantizeJob): Promise<void> {
  const { config, weights, quantization, read, signal, onProgress } = job;
  const checkpoint = await readCheckpoint(config, weights, read);
  const wanted = [...checkpoint.tensors.values(), ...(checkpoint.tiedHead ? [checkpoint.tiedHead] : [])];
  const parameterOf = new Map(parametersOf(config).flatMap((whole) => whole.parts.map(({ name }) => [name, whole])));
  const progress = await readQuantizeProgress(job);
  const saveProgress = (): Promise<void> => cacheFile(progressKey(job), JSON.stringify(progress), LABEL);
  const total = sum(Object.values(weights).map(({ size }) => size));
  /** Tensors whose parameter is still incomplete: q waits here for k and v. */
  const waiting = new Map<string, Blob>();

  let before = 0;
  for (const [file, digest] of Object.entries(weights)) {
    const tensors = quantizeFile({
      ...digest,
      file,
      tensors: wanted.filter((tensor) => tensor.file === file),
      type: MODEL_TYPES[quantization],
      read,
      from: progress.places[file],
      signal,
      onProgress: (offset) => onProgress(before + offset, total),
    });
    for await (const { tensor, data, position } of tensors) {
      if (checkpoint.tiedHead && [EMBEDDINGS, HEAD].includes(tensor.name))
        progress.hashes[tensor.name] = await sha256(await data.arrayBuffer());
      const parameter = parameterOf.get(tensor.name);
      if (parameter) waiting.set(tensor.name, data);
      if (parameter?.parts.every(({ name }) => waiting.has(name))) {
        const shard = takeShard(parameter, waiting);
        await cacheFile(storedModelFolder(job.pin) + parameter.name, shard, LABEL);
        progress.storedBytes += shard.size;
      }
      progress.places[file] = position;
      if (waiting.size === 0) await saveProgress();
    }
    before += digest.size;
  }
  await checkTiedHead(checkpoint, ({ name }) => Promise.resolve(progress.hashes[name] ?? name));
  progress.finished = true;
  await saveProgress();
}

/** Takes a parameter's tensors out of `waiting`, and joins them: all their codes, and then all their scales. */
function takeShard({ parts }: Parameter, waiting: Map<string, Blob>): Blob {
  const [codes, floats]: [Blob[], Blob[]] = [[], []];
  for (const { name, shape } of parts) {
    const data = waiting.get(name) ?? new Blob();
    codes.push(data.slice(0, codeBytesOf(shape)));
    floats.push(data.slice(codeBytesOf(shape)));
    waiting.delete(name);
  }
  return new Blob([...codes, ...floats]);
}

async function hasEveryShard({ config, pin, signal }: QuantizeJob): Promise<boolean> {
  for (const { name } of parametersOf(config)) {
    signal?.throwIfAborted();
    if (!(await readCachedFile(storedModelFolder(pin) + name))) return false;
  }
  return true;
}

function discard({ pin }: QuantizeJob): Promise<void> {
  return deleteCachedFiles([WEBLLM_CACHES.model], (url) => url.startsWith(storedModelFolder(pin)));
}
