import type { FileDigest } from "../files/model-store.ts";
import { PRACTICE_GGUF } from "../gguf-name.ts";
import { type Quantization, QUANTIZATIONS, splitQuantization } from "../quantization.ts";
import type { ModelEntry } from "./model-entry.ts";

/** The weights of a built-in model, which is available in each quantisation. */
export interface BuiltInCheckpoint extends Pick<ModelEntry, "title" | "note" | "folder"> {
  /** What its libraries were compiled for, in the terms of a Hugging Face config.json. */
  config: object;
  /** Its model.safetensors, unless that ships with Winnow. */
  weights?: FileDigest;
  /** The libraries in its folder of `public/models`. For any other quantisation it runs on one of WebLLM's. */
  libraries: (Quantization | "library")[];
  /** The largest buffer that its unquantised library binds, where that exceeds WebGPU's default. */
  bufferBytes?: number;
}

const SMOLLM2 = "https://huggingface.co/HuggingFaceTB/SmolLM2";

export const BUILT_IN_CHECKPOINTS = new Map<string, BuiltInCheckpoint>([
  [
    "practice",
    {
      title: "Practice (a toy)",
      note: "The practice model is a toy, trained only for the practice set's task. Its results say nothing about real models.",
      folder: "models/practice/",
      config: llama({ vocab: 1616, hidden: 64, inner: 128, layers: 2, heads: 4, keyHeads: 2, theta: 1e4 }),
      libraries: ["library", "q4f32_1", "q4f16_1"],
    },
  ],
  [
    "smollm2-135m",
    {
      title: "SmolLM2 135M",
      note: "SmolLM2 135M is small enough to run without a GPU. Expect accuracy near chance.",
      folder: `${SMOLLM2}-135M-Instruct/resolve/12fd25f77366fa6b3b4b768ec3050bf629380bac/`,
      config: llama({ vocab: 49152, hidden: 576, inner: 1536, layers: 30, heads: 9, keyHeads: 3, theta: 1e5 }),
      weights: { sha256: "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c", size: 269_060_552 },
      libraries: ["library", "q4f32_1", "q4f16_1"],
    },
  ],
  [
    "smollm2-360m",
    {
      title: "SmolLM2 360M",
      note: "SmolLM2 360M is small enough to run without a GPU, slowly. Expect accuracy near chance.",
      folder: `${SMOLLM2}-360M-Instruct/resolve/a10cc1512eabd3dde888204e902eca88bddb4951/`,
      config: llama({ vocab: 49152, hidden: 960, inner: 2560, layers: 32, heads: 15, keyHeads: 5, theta: 1e5 }),
      weights: { sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e", size: 723_674_912 },
      libraries: ["library", "q4f32_1"],
      // Its embedding table: 49,152 x 960 in float32.
      bufferBytes: 188_743_680,
    },
  ],
  [
    "smollm2-1.7b",
    {
      title: "SmolLM2 1.7B",
      note: "SmolLM2 1.7B is the smallest built-in model that can answer real questions. Without a GPU, its GGUF form reads about a dozen tokens a second.",
      folder: `${SMOLLM2}-1.7B-Instruct/resolve/31b70e2e869a7173562077fd711b654946d38674/`,
      config: llama({ vocab: 49152, hidden: 2048, inner: 8192, layers: 24, heads: 32, keyHeads: 32, theta: 1.3e5 }),
      weights: { sha256: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8", size: 3_422_777_952 },
      libraries: ["q4f32_1"],
    },
  ],
]);

export const BUILT_IN_MODELS: readonly ModelEntry[] = [...BUILT_IN_CHECKPOINTS].flatMap(([name, checkpoint]) => {
  const { title, note, folder, libraries, bufferBytes } = checkpoint;
  const manifests = `models/${name}/`;
  const library = (file: (typeof libraries)[number]): string[] =>
    libraries.includes(file) ? [`${manifests}${file}.wasm`] : [];
  const common = { family: "built-in", note, folder, manifests, memoryMB: null } as const;
  const unquantized = { ...common, name, title, libraries: library("library"), f16: false, bufferBytes };
  const quantized = QUANTIZATIONS.map((quantization) => ({
    ...common,
    name: `${name}:${quantization}`,
    title: `${title}, 4-bit (${quantization})`,
    libraries: library(quantization),
    f16: quantization === "q4f16_1",
    quantization,
  }));
  return unquantized.libraries.length > 0 ? [unquantized, ...quantized] : quantized;
});

/** Without a suffix, a model that has no unquantised library gets its first 4-bit form. */
export function builtInModel(name: string): ModelEntry | undefined {
  const { checkpoint, quantization } = splitQuantization(name);
  const forms = BUILT_IN_MODELS.filter((entry) => splitQuantization(entry.name).checkpoint === checkpoint);
  return quantization ? forms.find((entry) => entry.quantization === quantization) : forms[0];
}

/** Whether the name is the practice model's, in any format. */
export function isPractice(name: string): boolean {
  return splitQuantization(name).checkpoint === "practice" || name === PRACTICE_GGUF;
}

function llama(
  shape: Record<"vocab" | "hidden" | "inner" | "layers" | "heads" | "keyHeads" | "theta", number>,
): object {
  return {
    model_type: "llama",
    vocab_size: shape.vocab,
    hidden_size: shape.hidden,
    intermediate_size: shape.inner,
    num_hidden_layers: shape.layers,
    num_attention_heads: shape.heads,
    num_key_value_heads: shape.keyHeads,
    rope_theta: shape.theta,
    rms_norm_eps: 1e-5,
    tie_word_embeddings: true,
  };
}
