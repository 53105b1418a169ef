import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BUILT_IN_CHECKPOINTS } from "../../../../src/engines/catalogue/built-in-models.ts";
import { allModels, getModelEntry } from "../../../../src/engines/catalogue/catalogue.ts";
import { libraryConfigUrls } from "../../../../src/engines/catalogue/model-entry.ts";
import { chooseLibrary } from "../../../../src/engines/webllm/custom-models/choose-library.ts";
import { contextOf, hubConfig } from "../../../../src/engines/webllm/formats/architectures.ts";
import { parseLayout } from "../../../../src/engines/webllm/formats/config-files.ts";
import { withFittingLibrary } from "../../../../src/engines/webllm/libraries/match.ts";
import { readLibraryMetadata } from "../../../../src/engines/webllm/libraries/metadata.ts";
import { publishedLibraries } from "../../../../src/engines/webllm/libraries/published.ts";
import { jsonAt, mlcConfigOf, PRACTICE, QUANTIZED, RANDOM } from "../../../support/own-models.ts";

const catalogue = await allModels();
const OFFICIAL = "Llama-3.2-1B-Instruct";
const LLAMA3 = { rope_type: "llama3", factor: 32 };
const EMBEDDINGS = { name: "model.embed_tokens.q_weight", dtype: "uint32" };

/** As MLC's compiler registers it: a JSON string after its length, among other bytes. */
function libraryWith(metadata) {
  const text = JSON.stringify(metadata).replaceAll('":', '": ');
  return new TextEncoder().encode(`\0asm{"a"}\x01{\x02\0\0${text}A\0\0}`).buffer;
}

/** Only OFFICIAL has the random model's shape. Its library takes any vocabulary, unless `library` says otherwise. */
function match(config, { library = {}, shape = [352, 16], unreachable = "none" } = {}) {
  const records = [{ dataPath: "a.bin", nbytes: 0, records: [{ ...EMBEDDINGS, shape, byteOffset: 0, nbytes: 0 }] }];
  const texts = { "mlc-chat-config.json": JSON.stringify(config), "tensor-cache.json": JSON.stringify({ records }) };
  return chooseLibrary(parseLayout(texts), undefined, catalogue, {
    async config({ name }) {
      if (name.startsWith(unreachable)) throw new Error(`no route to ${name}`);
      const other = { hidden_size: 1, head_dim: 1, num_hidden_layers: 1 };
      return mlcConfigOf(name.startsWith(OFFICIAL) ? { rope_scaling: LLAMA3 } : other, /-(q\df\w+)-/.exec(name)[1]);
    },
    bytes: async () => libraryWith({ params: [{ ...EMBEDDINGS, shape: ["vocab_size", 16] }], ...library }),
  }).then(({ base }) => base.name);
}
const fineTune = (changes = {}, quantization = "q4f16_1") =>
  mlcConfigOf({ rope_scaling: LLAMA3, ...changes }, quantization);

describe("MLC weights", () => {
  test("get the library of their shape and quantisation, whatever is chosen at load", async () => {
    const atLoad = { context_window_size: 512, prefill_chunk_size: 64, max_batch_size: 1, added_in_a_later_mlc: 1 };
    expect(await match(fineTune(atLoad))).toBe(`${OFFICIAL}-q4f16_1-MLC`);
    expect(await match(fineTune({}, "q4f32_1"), { unreachable: "Qwen" })).toBe(`${OFFICIAL}-q4f32_1-MLC`);
  });

  test.each([
    [{ position_embedding_base: 5e5 }, "rope_theta is 500000, not 10000"],
    [{ rope_scaling: { ...LLAMA3, factor: 8 } }, "rope_scaling.factor is 8, not 32"],
    [{ rope_scaling: null }, "rope_scaling is none, not set"],
    [{ rope_scaling: undefined }, "rope_scaling is none, not set"],
    [{ tie_word_embeddings: undefined }, "tie_word_embeddings is false, not true"],
    [
      { rms_norm_eps: 1e-6, num_hidden_layers: 3 },
      "num_hidden_layers is 3, not 2; rms_norm_eps is 0.000001, not 0.00001",
    ],
  ])("with %j are refused by that setting", async (changes, difference) => {
    await expect(match(fineTune(changes))).rejects.toThrow(`that of ${OFFICIAL}-q4f16_1-MLC: ${difference}.\n`);
  });

  test("of another architecture or quantisation are told what would work", async () => {
    await expect(match({ ...fineTune(), model_type: "rwkv6" })).rejects.toThrow(/architecture, rwkv6.*--endpoint/s);
    await expect(match(fineTune({}, "q4f16_0"))).rejects.toThrow(
      /take q0f16 or q0f32 or q4f16_1 or q4f32_1.*original safetensors/s,
    );
  });

  test("may have more tokens only if the library says that it takes any number", async () => {
    const [config, shape] = [fineTune({ vocab_size: 360 }), [360, 16]];
    expect(await match(config, { shape })).toContain(OFFICIAL);
    for (const params of [[{ ...EMBEDDINGS, shape: [352, 16] }], undefined])
      await expect(match(config, { shape, library: { params } })).rejects.toThrow("vocab_size is 360, not 352");
  });

  test.each([
    [{ shape: [352, 32] }, "q_weight is 352 x 32, not vocab_size x 16"],
    [{ library: { params: [{ ...EMBEDDINGS, dtype: "float16" }] } }, "q_weight is uint32, not float16"],
    [{ library: { params: [{ name: "lm_head.q_weight" }] } }, "lm_head.q_weight is missing"],
    [{ library: { model_type: "mistral" } }, "model_type is llama, not mistral"],
  ])("are checked against the library's own metadata: %j", async (options, difference) => {
    await expect(match(fineTune(), options)).rejects.toThrow(difference);
  });

  test("are not called a mismatch while a config cannot be fetched", async () => {
    await expect(match(fineTune(), { unreachable: OFFICIAL })).rejects.toThrow(/^no route to/);
  });
});

// The RoPE bases are those of the libraries' own configs (binary-mlc-llm-libs, v0_2_86) and of the models' publishers.
describe("a library that was compiled for a different RoPE base than the model it is named after", () => {
  const qwen = (rope_theta, quantization) => ({
    ...{ model_type: "qwen2", quantization, vocab_size: 152064 },
    model_config: { hidden_size: 3584, rope_theta },
  });
  const mistral = (position_embedding_base, quantization) => ({
    ...{ model_type: "mistral", quantization, vocab_size: 32768 },
    model_config: { hidden_size: 4096, position_embedding_base },
  });
  const compiledFor = {
    "Qwen2-7B-Instruct-q4f16_1": qwen(1e4, "q4f16_1"),
    "Qwen2-7B-Instruct-q4f32_1": qwen(1e4, "q4f32_1"),
    "Mistral-7B-Instruct-v0.3-q4f16_1": mistral(1e4, "q4f16_1"),
    "Mistral-7B-Instruct-v0.3-q4f32_1": mistral(1e6, "q4f32_1"),
  };
  const libraryOf = (entry) => /configs\/(.*)_cs1k-webgpu.json$/.exec(libraryConfigUrls(entry)[0])?.[1];
  async function fit(name, config, more = {}) {
    const libraries = {
      config: async (entry) => ({ ...compiledFor, ...more })[libraryOf(entry)] ?? null,
      bytes: async () => new ArrayBuffer(),
    };
    return libraryOf(await withFittingLibrary(await getModelEntry(name), config, catalogue, libraries));
  }

  test("rejects that model, and suggests a variant that fits", async () => {
    await expect(fit("Qwen2-7B-Instruct-q4f32_1-MLC", qwen(1e6, "q4f32_1"))).rejects.toThrow(
      /rope_theta is 1000000, not 10000.*--endpoint/s,
    );
    await expect(fit("Mistral-7B-Instruct-v0.3-q4f16_1-MLC", mistral(1e6, "q4f16_1"))).rejects.toThrow(
      /rope_theta is 1000000, not 10000.*Use Mistral-7B-Instruct-v0.3-q4f32_1-MLC instead/s,
    );
  });

  test("takes the model that it was compiled for", async () => {
    expect(await fit("DeepSeek-R1-Distill-Qwen-7B-q4f16_1-MLC", qwen(1e4, "q4f16_1"))).toBe(
      "Qwen2-7B-Instruct-q4f16_1",
    );
  });

  test("is replaced by another that fits", async () => {
    const other = { "Qwen2.5-3B-Instruct-q4f16_1": qwen(1e6, "q4f16_1") };
    expect(await fit("Qwen2-7B-Instruct-q4f16_1-MLC", qwen(1e6, "q4f16_1"), other)).toBe("Qwen2.5-3B-Instruct-q4f16_1");
  });
});

test("the metadata of a compiled library is read from its bytes", () => {
  const { params } = readLibraryMetadata(new Uint8Array(readFileSync(`${RANDOM}/library.wasm`)).buffer);
  const tensors = jsonAt(RANDOM, "tensor-cache.json").records[0].records;
  expect(params.map(({ name }) => name).sort()).toEqual(tensors.map(({ name }) => name).sort());
});

describe("safetensors", () => {
  /** Where the test libraries stand in for official ones. */
  const OFFICIAL_LIBRARIES = {
    "Llama-3.2-1B-Instruct-q4f32_1-MLC": ["llama3", "q4f32_1"],
    "Llama-3.2-1B-Instruct-q4f16_1-MLC": ["llama3", "q4f16_1"],
    "Phi-3.5-mini-instruct-q4f16_1-MLC": ["phi3", "q4f16_1"],
    "Qwen2-7B-Instruct-q4f32_1-MLC": ["qwen2", "q4f32_1"],
  };
  const libraries = {
    async config(entry) {
      if (!entry.record) return publishedLibraries({}).config(entry);
      const found = OFFICIAL_LIBRARIES[entry.name];
      return found ? jsonAt(`${QUANTIZED}/${found.join("/")}`, "mlc-chat-config.json") : null;
    },
    async bytes({ name, record, libraries: [path] }) {
      return new Uint8Array(
        readFileSync(record ? `${QUANTIZED}/${OFFICIAL_LIBRARIES[name].join("/")}.wasm` : `public/${path}`),
      ).buffer;
    },
  };
  async function choose(folder, changes = {}, wanted?) {
    const layout = parseLayout({ "config.json": JSON.stringify({ ...jsonAt(folder, "config.json"), ...changes }) });
    const { base, quantization } = await chooseLibrary(layout, wanted, catalogue, libraries);
    return [base.name, quantization];
  }

  test("get the built-in library of their shape, however transformers spells it", async () => {
    const current = { rope_theta: undefined, rope_parameters: { rope_type: "default", rope_theta: 1e4 }, head_dim: 16 };
    expect(await choose(PRACTICE)).toEqual(["practice", undefined]);
    expect(await choose(PRACTICE, current)).toEqual(["practice", undefined]);
    expect(await choose(PRACTICE, current, "q4f16_1")).toEqual(["practice:q4f16_1", "q4f16_1"]);
  });

  test.each([
    ["llama3", "Llama-3.2-1B-Instruct-q4f32_1-MLC", "q4f32_1"],
    ["qwen2", "Qwen2-7B-Instruct-q4f32_1-MLC", "q4f32_1"],
    ["phi3", "Phi-3.5-mini-instruct-q4f16_1-MLC", "q4f16_1"],
  ])("of %s are quantised by default, for %s", async (model, ...choice) => {
    expect(await choose(`${QUANTIZED}/${model}`)).toEqual(choice);
  });

  test("are told which quantisation has a library", async () => {
    await expect(choose(`${QUANTIZED}/phi3`, {}, "q4f32_1")).rejects.toThrow('end its name with ":q4f16_1"');
  });

  test.each([
    ["llama3", { rope_theta: 123, rope_parameters: undefined }, "rope_theta is 123, not"],
    ["llama3", { rope_scaling: { type: "linear", factor: 2 } }, "rope_scaling.rope_type is linear, not llama3"],
    ["llama3", { tie_word_embeddings: true }, "tie_word_embeddings is true, not false"],
    ["qwen2", { rope_scaling: { type: "yarn", factor: 4 } }, "rope_scaling is set, not none"],
    ["qwen2", { vocab_size: 4000 }, "vocab_size is 4000, not"],
    ["llama3", { hidden_act: "gelu" }, 'hidden_act: "gelu", which no compiled model supports'],
    ["llama3", { attention_bias: true }, "attention_bias: true, which no compiled model supports"],
    ["llama3", { quantization_config: { bits: 4 } }, 'quantization_config: {"bits":4}'],
    ["llama3", { model_type: "gpt2" }, "Its architecture is gpt2"],
  ])("of %s with %j are refused by that setting", async (model, changes, difference) => {
    await expect(choose(`${QUANTIZED}/${model}`, changes)).rejects.toThrow(difference);
  });

  test.each([
    [{ model_type: "mistral", sliding_window: 4096 }, 4096],
    [{ model_type: "mistral", sliding_window: null }, 32768],
    [{ model_type: "qwen2", sliding_window: 4096, use_sliding_window: false }, 32768],
  ])("with %j get a context of at most %d", (config, context) => {
    expect(contextOf(hubConfig.parse({ max_position_embeddings: 32768, ...config }))).toBe(context);
  });

  test.each(catalogue.filter(({ quantization, libraries }) => quantization && libraries.length > 0))(
    "$name takes the tensors that the quantiser makes",
    async ({ name, quantization }) => {
      const { config } = BUILT_IN_CHECKPOINTS.get(name.split(":")[0]);
      expect(await choose(PRACTICE, config, quantization)).toEqual([name, quantization]);
    },
  );

  const unquantized = [...BUILT_IN_CHECKPOINTS].filter(([, { libraries }]) => libraries.includes("library"));
  test.each(unquantized)("the shape given for %s is that of its weights", (name, { config }) => {
    const tensors = jsonAt(`public/models/${name}`, "tensor-cache.json").records[0].records;
    const shapesOf = (part) => tensors.filter((tensor) => tensor.name.includes(part)).map(({ shape }) => shape);
    const { vocab_size, hidden_size, intermediate_size, num_attention_heads, num_key_value_heads } = config;
    expect(shapesOf("embed_tokens")).toEqual([[vocab_size, hidden_size]]);
    expect(shapesOf("up_proj")).toEqual(Array(config.num_hidden_layers).fill([intermediate_size, hidden_size]));
    expect(shapesOf("k_proj")[0][0] / hidden_size).toBeCloseTo(num_key_value_heads / num_attention_heads);
  });
});
