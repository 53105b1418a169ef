import { expect, test } from "vitest";
import { getModelEntry } from "../../../src/engines/catalogue/catalogue.ts";
import { downloadOrigins } from "../../../src/engines/catalogue/download-hosts.ts";
import { parseCustomSource } from "../../../src/engines/custom-model-source.ts";
import { blobReader } from "../../../src/engines/files/model-folder.ts";
import { hashWeights } from "../../../src/engines/webllm/custom-models/hash-weights.ts";
import { hubConfig } from "../../../src/engines/webllm/formats/architectures.ts";
import {
  checkVocabulary,
  parseLayout,
  parseTokens,
  readLayout,
  readTokens,
} from "../../../src/engines/webllm/formats/config-files.ts";
import { FLOAT_TYPES } from "../../../src/engines/webllm/formats/float-types.ts";
import { checkTiedHead, readCheckpoint } from "../../../src/engines/webllm/formats/safetensors.ts";
import {
  jsonAt,
  mlcFolder,
  PRACTICE,
  practiceTensors,
  safetensorsFolder,
  safetensorsOf,
} from "../../support/own-models.ts";

const POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
const hub = (revision = "main", path = "") => ({ kind: "hub", id: "me/model", revision, path });

test.each([
  ["me/model", hub()],
  ["me/model:q4f16_1", hub()],
  ["hf:me/model@refs/pr/1", hub("refs%2Fpr%2F1")],
  ["https://huggingface.co/me/model?library=transformers", hub()],
  ["https://hf.co/me/model/blob/v2/step-5/config.json", hub("v2", "/step-5")],
  ["https://models.example/a b", { kind: "address", address: "https://models.example/a%20b/" }],
  ["http://localhost:8000/m/mlc-chat-config.json", { kind: "address", address: "http://localhost:8000/m/" }],
  ["./my model", { kind: "folder", address: expect.stringMatching(/\.invalid\/my%20model\/$/) }],
  ...["practice", "../..", "./a/b", "/home/me/model", "file:///model"].map((name) => [name, null]),
])("%s is understood", (name, source) => expect(parseCustomSource(name)).toEqual(source));

test("an address with a secret in it is refused, without repeating it", () => {
  for (const name of ["https://me:hunter2@models.example/m/", "https://models.example/m/?token=hunter2"])
    expect(() => parseCustomSource(name)).toThrow(/^(?!.*hunter2).*would end up in links/);
});

test("a model's hosts are known from its name", async () => {
  const origins = async (name) => downloadOrigins(await getModelEntry(name));
  expect(await origins("practice")).toEqual([]);
  expect(await origins("smollm2-135m")).toEqual(["https://huggingface.co"]);
  expect(await origins("smollm2-1.7b")).toEqual(["https://huggingface.co"]);
  // It has no library of its own.
  expect(await origins("smollm2-1.7b:q4f16_1")).toContain("https://raw.githubusercontent.com");
  expect(await origins("https://models.example/m/")).toContain("https://models.example");
});

// From IEEE 754, and from the paper that defines the two 8-bit types (Micikevicius et al., 2022, table 1).
test.each([
  [
    "F16",
    Uint16Array.of(0x3c00, 0xc000, 0x7bff, 0x0001, 0x8000, 0xfc00, 0x7e00),
    [1, -2, 65504, 2 ** -24, -0, -Infinity, NaN],
  ],
  ["BF16", Uint16Array.of(0x3f80, 0xc049, 0x0001, 0x7f80), [1, -3.140625, 2 ** -133, Infinity]],
  ["F8_E4M3", Uint8Array.of(0x7e, 0x08, 0x01, 0xff), [448, 2 ** -6, 2 ** -9, NaN]],
  ["F8_E5M2", Uint8Array.of(0x7b, 0x04, 0x01, 0x7c), [57344, 2 ** -14, 2 ** -16, Infinity]],
])("%s is widened exactly", (dtype, codes, values) => {
  expect([...FLOAT_TYPES.get(dtype).widen(codes.buffer)]).toEqual(values);
});

const tensors = practiceTensors();
const [embeddings, ...layers] = tensors;
const head = { ...embeddings, name: "lm_head.weight" };

async function read(content) {
  const file = new Blob([content]);
  const reader = blobReader(new Map([["m.safetensors", file]]));
  const checkpoint = await readCheckpoint(
    hubConfig.parse(jsonAt(PRACTICE, "config.json")),
    { "m.safetensors": file },
    reader,
  );
  const dataOf = ({ byteOffset, nbytes }) => content.subarray(byteOffset, byteOffset + nbytes);
  await checkTiedHead(checkpoint, async (tensor) => dataOf(tensor).toString("hex"));
  return [...checkpoint.tensors.values()].map((tensor) => ({ ...tensor, data: dataOf(tensor) }));
}

test.each([
  ["with a copy of the embeddings as its head", [...tensors, head]],
  ["with the head alone", [head, ...layers]],
  ["without its prefix", tensors.map((tensor) => ({ ...tensor, name: tensor.name.replace("model.", "") }))],
])("a model that was saved %s has the same tensors", async (_, saved) => {
  const found = await read(safetensorsOf(saved));
  expect(found.map(({ name }) => name).sort()).toEqual(tensors.map(({ name }) => name).sort());
  expect(found[0].data.equals(Buffer.from(embeddings.values.buffer))).toBe(true);
});

test.each([
  [/lack model.embed_tokens.weight/, safetensorsOf(layers)],
  [/is 64 x 1616, where its config.json calls for 1616 x 64/, safetensorsOf([{ ...embeddings, shape: [64, 1616] }])],
  [
    /q_proj.bias, which its config.json does not call for/,
    safetensorsOf([...tensors, { ...head, name: "q_proj.bias" }]),
  ],
  [/lm_head.weight differs/, safetensorsOf([...tensors, { ...head, values: head.values.map((value) => -value) }])],
  [/is I8. Save the model unquantised/, safetensorsOf([{ ...embeddings, dtype: "I8" }])],
  [/damaged or cut short/, safetensorsOf(tensors).subarray(0, -1)],
  [/not a safetensors file/, "PK\x03\x04 a pickle"],
  [/not a safetensors file/, ""],
  [/git lfs pull/, POINTER],
])("weights are refused with %s", (message, file) => expect(read(file)).rejects.toThrow(message));

async function inspect(files) {
  const read = async (name) => (files[name] === undefined ? null : new Blob([files[name]]));
  const folder = { address: null, read, hashFile: read };
  const layout = parseLayout(await readLayout(folder));
  checkVocabulary(parseTokens(await readTokens(folder, layout)), layout.config.vocab_size);
  return Object.keys(await hashWeights(folder, layout, { store: true, onProgress() {} }));
}
const [mlc, sharded] = [mlcFolder(), safetensorsFolder(["F32", "F32"])];

test("an older conversion's manifest is found, and one file of weights comes before an index", async () => {
  const older = { ...mlc, "tensor-cache.json": undefined, "ndarray-cache.json": mlc["tensor-cache.json"] };
  expect(await inspect(older)).toEqual(["params_shard_0.bin"]);
  expect(await inspect({ ...sharded, "model.safetensors": "" })).toEqual(["model.safetensors"]);
});

test.each([
  [/no mlc-chat-config.json or config.json/, {}],
  [/adapter.*Merge it/, { "adapter_config.json": "{}" }],
  [/config.json is not JSON/, { "config.json": "{" }],
  [/config.json is not as expected: model_type/, { "config.json": "{}" }],
  [/no tensor-cache.json/, { ...mlc, "tensor-cache.json": undefined }],
  [/no tokenizer.json/, { ...mlc, "tokenizer.json": undefined }],
  [/tokenizer.json is only a Git LFS pointer/, { ...mlc, "tokenizer.json": POINTER }],
  [
    /has 16\d\d tokens, and its weights have embeddings for 352/,
    { ...mlc, "tokenizer.json": sharded["tokenizer.json"] },
  ],
  [/params_shard_0.bin has 64 bytes.*git lfs pull/, { ...mlc, "params_shard_0.bin": POINTER }],
  [/in the same folder/, { ...mlc, "tensor-cache.json": mlc["tensor-cache.json"].replace("params_", "../../") }],
  [/lacks model-2-of-2.safetensors/, { ...sharded, "model-2-of-2.safetensors": undefined }],
  [/no model.safetensors or/, { ...sharded, "model.safetensors.index.json": undefined }],
])("a folder is refused with %s", (message, files) => expect(inspect(files)).rejects.toThrow(message));
