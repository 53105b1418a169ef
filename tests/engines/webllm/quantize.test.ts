import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { blobReader } from "../../../src/engines/files/model-folder.ts";
import { storedModelFolder, readQuantizeProgress } from "../../../src/engines/files/model-store.ts";
import { hubConfig } from "../../../src/engines/webllm/formats/architectures.ts";
import { quantizeCheckpoint } from "../../../src/engines/webllm/quantize/quantize-checkpoint.ts";
import { MODEL_TYPES, quantizeGroups } from "../../../src/engines/webllm/quantize/quantize-groups.ts";
import { isOutOfSpace } from "../../../src/io/out-of-space.ts";
import { memoryCaches } from "../../support/memory-caches.ts";
import { jsonAt, QUANTIZED, safetensorsOf, tensorsIn } from "../../support/own-models.ts";

const FOLDER = storedModelFolder("pin");
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const described = (records, bytes) =>
  records.map(({ name, shape, dtype, byteOffset, nbytes }) => [
    name,
    { shape, dtype, hash: sha256(bytes.subarray(byteOffset, byteOffset + nbytes)) },
  ]);

/** From tools/reference/quantize.py. */
function fromNumPy(model, quantization) {
  const folder = `${QUANTIZED}/${model}/${quantization}`;
  const { records } = jsonAt(folder, "tensor-cache.json");
  return Object.fromEntries(
    records.flatMap((shard) => described(shard.records, readFileSync(`${folder}/${shard.dataPath}`))),
  );
}

/** `files` are what the hashes are of, and `served` what is then read. */
function checkpoint(model, files = { "model.safetensors": readFileSync(`${QUANTIZED}/${model}/model.safetensors`) }) {
  const storage = memoryCaches();
  const entries = Object.entries(files);
  const job = {
    pin: "pin",
    weights: Object.fromEntries(entries.map(([name, bytes]) => [name, { sha256: sha256(bytes), size: bytes.length }])),
    config: hubConfig.parse(jsonAt(`${QUANTIZED}/${model}`, "config.json")),
    onProgress() {},
  };
  const offsets = [];
  async function quantize(quantization = "q4f32_1", { served = files, ...more } = {}) {
    const reader = blobReader(new Map(Object.entries(served).map(([name, bytes]) => [name, new Blob([bytes])])));
    const read = (file, from) => (offsets.push(from), reader(file, from));
    const shards = await quantizeCheckpoint({ ...job, quantization, read, ...more });
    return Object.fromEntries(
      shards.flatMap(({ dataPath, records }) => described(records, storage.entries.get(FOLDER + dataPath).body)),
    );
  }
  const stored = () => [...storage.entries.keys()].map((key) => key.slice(FOLDER.length));
  return { quantize, storage, stored, offsets };
}

const llamaTensors = () => tensorsIn(`${QUANTIZED}/llama3/model.safetensors`);
const llamaWith = (tensors) => checkpoint("llama3", { "model.safetensors": safetensorsOf(tensors) });

describe("the output equals NumPy's, bit for bit", () => {
  test.each([
    ["llama3", "q4f32_1"],
    ["llama3", "q4f16_1"],
    ["phi3", "q4f32_1"],
    ["phi3", "q4f16_1"],
    ["qwen2", "q4f32_1"],
  ])("for %s in %s", async (model, quantization) => {
    expect(await checkpoint(model).quantize(quantization)).toEqual(fromNumPy(model, quantization));
  });

  test("when q, k and v lie in different files, in different float types", async () => {
    const tensors = llamaTensors().sort((a, b) => b.name.slice(-16).localeCompare(a.name.slice(-16)));
    const files = Object.fromEntries(["F32", "BF16", "F64"].map((dtype) => [dtype, []]));
    for (const [index, tensor] of tensors.entries()) {
      const dtype = Object.keys(files)[index % 3];
      files[dtype].push({ ...tensor, dtype });
    }
    const sharded = Object.fromEntries(Object.entries(files).map(([name, custom]) => [name, safetensorsOf(custom)]));
    expect(await checkpoint("llama3", sharded).quantize()).toEqual(fromNumPy("llama3", "q4f32_1"));
  });

  test.each(jsonAt(QUANTIZED, "edge-cases.json"))("for $name", ({ weights, ...expected }) => {
    for (const [quantization, type] of Object.entries(MODEL_TYPES)) {
      const { codes, scales } = quantizeGroups(Float32Array.from(weights), type, "weight");
      const scaleBits = Buffer.from(scales).readUIntLE(0, type.bytes);
      expect({ words: [...codes], scaleBits }, quantization).toEqual(expected[quantization]);
    }
  });
});

describe("a bad checkpoint is refused by its cause, and none of it stays stored", () => {
  const NAME = "model.layers.1.mlp.up_proj.weight";
  const changed = (change, name = NAME) =>
    llamaTensors().flatMap((tensor) => (tensor.name === name ? change(tensor) : tensor));
  const holding = (value, name?) => changed((tensor) => ({ ...tensor, values: tensor.values.with(37, value) }), name);

  test.each([
    [`${NAME} has a weight that is NaN`, holding(NaN)],
    [`${NAME} has a weight that is infinite`, holding(-Infinity)],
    ["model.norm.weight has a weight that is NaN", holding(NaN, "model.norm.weight")],
    ["magnitude 65520, which is too large for float16. Quantise it to q4f32_1", holding(-65520)],
    [`Its weights lack ${NAME}`, changed(() => [])],
    ["Its weights lack lm_head.weight", changed(() => [], "lm_head.weight")],
    [`${NAME} is 1 x `, changed((tensor) => ({ ...tensor, shape: [1, tensor.values.length] }))],
  ])("%s", async (message, tensors) => {
    const { quantize, stored } = llamaWith(tensors);
    await expect(quantize("q4f16_1")).rejects.toThrow(message);
    expect(stored()).toEqual([]);
  });

  const whole = readFileSync(`${QUANTIZED}/llama3/model.safetensors`);
  test.each([
    ["model.safetensors is cut short", whole.subarray(0, -1000)],
    ["The checksum of model.safetensors is wrong", whole.with(-2, whole.at(-2) ^ 1)],
  ])("%s", async (message, bytes) => {
    const { quantize, stored } = checkpoint("llama3");
    await expect(quantize("q4f32_1", { served: { "model.safetensors": bytes } })).rejects.toThrow(message);
    expect(stored()).toEqual([]);
  });

  test("a tied head that differs from the embeddings", async () => {
    const tensors = tensorsIn(`${QUANTIZED}/qwen2/model.safetensors`);
    const head = { ...tensors.find(({ name }) => name.includes("embed_tokens")), name: "lm_head.weight" };
    const withHead = (values) =>
      checkpoint("qwen2", { "model.safetensors": safetensorsOf([...tensors, { ...head, values }]) });
    const alike = withHead(head.values);
    expect(await alike.quantize()).toEqual(fromNumPy("qwen2", "q4f32_1"));
    expect(alike.stored().join()).not.toContain("lm_head");
    await expect(withHead(head.values.map((value) => -value)).quantize()).rejects.toThrow("lm_head.weight differs");
  });
});

describe("quantising resumes", () => {
  const expected = fromNumPy("llama3", "q4f32_1");
  const isShard = (name) => /^(model|lm_head)\./.test(name);

  test("after a full disk, with nothing in use meanwhile", async () => {
    const { quantize, storage, stored, offsets } = checkpoint("llama3");
    storage.quota = readFileSync(`${QUANTIZED}/llama3/q4f32_1/params_shard_0.bin`).length / 2;
    const error = await quantize().catch((thrown) => thrown);
    expect(error.message).toMatch(/could not store the quantised weights.*Free some disk space/);
    expect(isOutOfSpace(error)).toBe(true);
    expect(await readQuantizeProgress({ pin: "pin" })).toMatchObject({ finished: false });

    storage.quota *= 3;
    expect(await quantize()).toEqual(expected);
    expect(offsets.at(-1)).toBeGreaterThan(0);
    expect(stored().filter((name) => !isShard(name))).toEqual(["progress.json"]);
  });

  test("after being cut off at any write", async () => {
    for (let [writes, isCut] = [0, true]; isCut; writes += 3) {
      const { quantize, storage } = checkpoint("llama3");
      let left = writes;
      Object.defineProperty(storage, "quota", { get: () => (left-- === 0 ? 0 : Infinity) });
      isCut = await quantize().then(() => false, isOutOfSpace);
      left = -1;
      expect(await quantize()).toEqual(expected);
    }
  });

  test("starts again if a shard from before the cut is gone", async () => {
    const { quantize, storage, stored } = checkpoint("llama3");
    storage.quota = 100_000;
    await expect(quantize()).rejects.toThrow("could not store");
    expect(storage.entries.delete(FOLDER + stored().find(isShard))).toBe(true);
    storage.quota = Infinity;
    expect(await quantize()).toEqual(expected);
  });

  test("reads nothing once it is done, and starts again if a shard is damaged", async () => {
    const { quantize, storage, offsets } = checkpoint("llama3");
    await quantize();
    offsets.length = 0;
    await quantize();
    expect(offsets).toEqual([]);
    storage.entries.get(`${FOLDER}lm_head.weight`).body[0] ^= 1;
    expect(await quantize()).toEqual(expected);
  });
});
