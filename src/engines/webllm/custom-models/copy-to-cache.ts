// Copies a custom model from the model store into WebLLM's caches, in the form that WebLLM reads.
import { groupBy } from "../../../core/lists.ts";
import { sha256 } from "../../../io/hash.ts";
import { builtInModel } from "../../catalogue/built-in-models.ts";
import { getModelEntry } from "../../catalogue/catalogue.ts";
import type { DownloadProgress, Transfer } from "../../engine.ts";
import { WEBLLM_CACHES } from "../../files/cache-names.ts";
import { cacheFile, readCachedFile } from "../../files/checked-cache.ts";
import { withModelName } from "../../files/errors.ts";
import { fetchCached } from "../../files/fetch-cached.ts";
import { blobReader, type FileReader } from "../../files/model-folder.ts";
import { storedModelFolder, fileKey, type CustomModel, readStoredFile } from "../../files/model-store.ts";
import { customModelTransfer, webFolder } from "../../files/web-folder.ts";
import { checkJson, fetchShards, modelFile } from "../downloads/libraries-and-shards.ts";
import type { HubConfig } from "../formats/architectures.ts";
import { type Layout, MLC_CONFIG, type Shard } from "../formats/config-files.ts";
import { checkTiedHead, readCheckpoint, type Tensor } from "../formats/safetensors.ts";
import { quantizeCheckpoint } from "../quantize/quantize-checkpoint.ts";
import { describeCustomModel, missingFileError } from "./describe.ts";

/** Also downloads or quantises any weights that are not stored yet. */
export async function copyToWebLLMCache(
  custom: CustomModel,
  transfer: Transfer,
  onProgress: DownloadProgress,
): Promise<void> {
  const { layout, chatConfig, tokenizerFile } = await describeCustomModel(custom);
  const source = builtInModel(custom.name) ? transfer : customModelTransfer(transfer);
  const records = await storeWeights(custom, layout, source, onProgress).catch(withModelName(custom.name));

  const put = (cache: string, file: string, content: string): Promise<void> =>
    cacheFile(storedModelFolder(custom.pin) + file, content, `${file} of ${custom.name}`, cache);
  const config = {
    ...(layout.format === "mlc" && layout.config),
    ...chatConfig,
    vocab_size: layout.config.vocab_size,
    attention_sink_size: -1,
    tokenizer_files: ["tokenizer.json"],
  };
  await put(WEBLLM_CACHES.model, "tensor-cache.json", JSON.stringify({ metadata: {}, records }));
  await put(WEBLLM_CACHES.model, "tokenizer.json", JSON.stringify(tokenizerFile));
  await put(WEBLLM_CACHES.config, MLC_CONFIG, JSON.stringify(config));

  // The manifest describes the library's program, so it comes from the base model.
  const base = await getModelEntry(custom.base);
  const program = base.record?.model_manifest;
  if (program === undefined) return;
  const wanted = { ...modelFile(base, base.manifests, program, transfer.site), cache: WEBLLM_CACHES.config };
  await put(WEBLLM_CACHES.config, program, await (await fetchCached({ ...wanted, check: checkJson }, transfer)).text());
}

async function storeWeights(
  custom: CustomModel,
  layout: Layout,
  transfer: Transfer,
  onProgress: DownloadProgress,
): Promise<Shard[]> {
  const { address, quantization } = custom;
  if (quantization && layout.format === "safetensors") {
    const read: FileReader = (file, from) => {
      if (address === null)
        throw new Error(`${custom.name} is only partly quantised. Choose its folder again to resume.`);
      return webFolder(address, transfer).stream(file, from);
    };
    const { signal } = transfer;
    return quantizeCheckpoint({ ...custom, config: layout.config, quantization, read, signal, onProgress });
  }

  // Reading a damaged file deletes it, so that it is downloaded again below.
  for (const digest of Object.values(custom.weights)) await readCachedFile(fileKey(digest));
  const here = await readStoredWeights(custom);
  const missing = Object.entries(custom.weights).flatMap(([file, digest]) => {
    if (here.has(file)) return [];
    if (address === null) throw missingFileError(custom, file);
    return { key: fileKey(digest), source: address + file, nbytes: digest.size, sha256: digest.sha256 };
  });
  await fetchShards(missing, transfer, onProgress);

  const shards =
    layout.format === "mlc" ? layout.shards : await shardsOf(await readStoredTensors(layout.config, custom), custom);
  const keys = new Map(Object.entries(custom.weights).map(([file, digest]) => [file, fileKey(digest)]));
  return shards.map((shard) => ({ ...shard, dataPath: keys.get(shard.dataPath) ?? shard.dataPath }));
}

/** The weight files that are stored, by name. */
export async function readStoredWeights({ weights }: CustomModel): Promise<Map<string, Blob>> {
  const files = new Map<string, Blob>();
  for (const [name, digest] of Object.entries(weights)) {
    const file = await readStoredFile(digest);
    if (file) files.set(name, file);
  }
  return files;
}

/** The tensors of a fully stored checkpoint. Throws unless they match `config`. */
export async function readStoredTensors(config: HubConfig, custom: CustomModel): Promise<(Tensor & { data: Blob })[]> {
  const files = await readStoredWeights(custom);
  const dataOf = ({ file, byteOffset, nbytes }: Tensor): Blob =>
    (files.get(file) ?? new Blob()).slice(byteOffset, byteOffset + nbytes);
  const checkpoint = await readCheckpoint(config, custom.weights, blobReader(files));
  await checkTiedHead(checkpoint, async (tensor) => sha256(await dataOf(tensor).arrayBuffer()));
  return [...checkpoint.tensors.values()].map((tensor) => ({ ...tensor, data: dataOf(tensor) }));
}

/** WebLLM reads a tensor in place if it supports its type. Any other tensor is converted to a float32 file. */
async function shardsOf(
  tensors: readonly (Tensor & { data: Blob })[],
  { pin, weights }: CustomModel,
): Promise<Shard[]> {
  const placed = [];
  for (const { name, shape, type, file, byteOffset, data } of tensors) {
    const tensor = { name, shape, dtype: "float32" };
    if (type.format) {
      placed.push({ file, record: { ...tensor, format: type.format, byteOffset, nbytes: data.size } });
    } else {
      const key = `${storedModelFolder(pin)}${name}.f32`;
      if (!(await readCachedFile(key))) await cacheFile(key, type.widen(await data.arrayBuffer()), name);
      const nbytes = (data.size / type.bytes) * Float32Array.BYTES_PER_ELEMENT;
      placed.push({ file: key, record: { ...tensor, format: "raw", byteOffset: 0, nbytes } });
    }
  }
  return [...groupBy(placed, ({ file }) => file)].map(([dataPath, inFile]) => {
    const records = inFile.map(({ record }) => record);
    return { dataPath, nbytes: weights[dataPath]?.size ?? records[0]?.nbytes ?? 0, records };
  });
}
