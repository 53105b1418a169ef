// The architectures that Winnow reads from safetensors: their settings and tensors, as transformers and MLC name them.
import { z } from "zod";
import { InputError } from "../../../core/errors.ts";
import { range } from "../../../core/lists.ts";
import type { MlcConfig } from "./compiled-settings.ts";

const ARCHITECTURES = ["llama", "mistral", "phi3", "qwen2"];
export const EMBEDDINGS = "model.embed_tokens.weight";
export const HEAD = "lm_head.weight";

const size = z.int().min(1);
const rope = z.looseObject({ rope_type: z.string().optional(), type: z.string().optional() }).nullish();

/** A Hugging Face config.json. The defaults are those of transformers' Llama. */
export const hubConfig = z.looseObject({
  model_type: z.string(),
  vocab_size: size.default(32000),
  hidden_size: size.default(4096),
  intermediate_size: size.catch(11008),
  num_hidden_layers: size.max(1000).default(32),
  num_attention_heads: size.default(32),
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  max_position_embeddings: size.default(2048),
  sliding_window: size.nullish().catch(null),
  tie_word_embeddings: z.boolean().default(false),
  rope_scaling: rope,
  rope_parameters: rope,
});
export type HubConfig = z.output<typeof hubConfig>;

/** Libraries support only these values, and their configs do not mention the settings, so they are checked here. */
const ONLY_VALUES = {
  hidden_act: "silu",
  attention_bias: false,
  mlp_bias: false,
  rope_interleaved: false,
  quantization_config: null,
};

/** What `mlc_llm gen_config` would write. Throws if a library would silently compute a different model. */
export function toMlcConfig(config: HubConfig, quantization: string): MlcConfig {
  const { model_type, vocab_size, hidden_size, intermediate_size, num_hidden_layers, num_attention_heads } = config;
  if (!ARCHITECTURES.includes(model_type)) {
    throw new InputError(
      `Its architecture is ${model_type}, and Winnow reads safetensors only of ${ARCHITECTURES.join(", ")}. If WebLLM ` +
        'has a model of its shape, convert it with "mlc_llm convert_weight". Otherwise run it on a server (--endpoint).',
    );
  }
  for (const [name, only] of Object.entries(ONLY_VALUES)) {
    if ((config[name] ?? only) !== only) throw notComputed(name, config[name]);
  }
  // transformers 5 keeps all RoPE's settings in one object, where earlier versions had only the scaling.
  const { rope_theta, partial_rotary_factor, rope_type, type, ...scaling } =
    config.rope_scaling ?? config.rope_parameters ?? {};
  if ((scaling.attention_factor ?? null) !== null) throw notComputed("attention_factor", scaling.attention_factor);
  const ropeType = (rope_type ?? type ?? "default").replace(/^su$/, "longrope");
  // Phi-3's scaling depends on both.
  const { max_position_embeddings, original_max_position_embeddings } = config;
  const model_config = {
    hidden_size,
    intermediate_size,
    num_hidden_layers,
    num_attention_heads,
    num_key_value_heads: config.num_key_value_heads ?? num_attention_heads,
    head_dim: config.head_dim ?? hidden_size / num_attention_heads,
    rms_norm_eps: config.rms_norm_eps ?? 1e-6,
    tie_word_embeddings: config.tie_word_embeddings,
    rope_theta: rope_theta ?? config.rope_theta ?? 10000,
    partial_rotary_factor: partial_rotary_factor ?? config.partial_rotary_factor ?? 1,
    rope_scaling:
      ropeType === "default"
        ? null
        : { max_position_embeddings, original_max_position_embeddings, ...scaling, rope_type: ropeType },
  };
  return { model_type, quantization, vocab_size, model_config };
}

function notComputed(setting: string, value: unknown): InputError {
  return new InputError(
    `Its config.json has ${setting}: ${JSON.stringify(value)}, which no compiled model supports. Run it on a server (--endpoint).`,
  );
}

/** The usable context. Winnow attends to every token, which matches a sliding window only up to the window's size. */
export function contextOf({ max_position_embeddings, sliding_window, ...config }: HubConfig): number {
  const slides = config.model_type === "qwen2" ? config.use_sliding_window === true : config.model_type !== "llama";
  return Math.min(max_position_embeddings, (slides ? sliding_window : null) ?? Infinity);
}

/** One of a library's tensors. */
export interface Parameter {
  name: string;
  /** The checkpoint's tensors whose rows are concatenated to make this one, in order. */
  parts: { name: string; shape: number[] }[];
}

export function parametersOf(config: HubConfig): Parameter[] {
  const { model_type, vocab_size, hidden_size: hidden, intermediate_size: inner, num_attention_heads: heads } = config;
  const head = config.head_dim ?? hidden / heads;
  const [queries, keys] = [heads * head, (config.num_key_value_heads ?? heads) * head];
  const isPhi = model_type === "phi3";
  const parameter = (name: string, parts: Record<string, number[]>): Parameter => ({
    name: isPhi ? phiName(name) : name,
    parts: Object.entries(parts).map(([part, shape]) => ({ name: part, shape })),
  });
  const single = (name: string, ...shape: number[]): Parameter => parameter(name, { [name]: shape });

  const layers = range(config.num_hidden_layers).flatMap((index) => {
    const layer = `model.layers.${index}`;
    const [attention, mlp] = [`${layer}.self_attn`, `${layer}.mlp`];
    const joined = (kind: "weight" | "bias", ...columns: number[]): Parameter =>
      parameter(`${attention}.${model_type === "qwen2" ? "c_attn" : "qkv_proj"}.${kind}`, {
        [`${attention}.q_proj.${kind}`]: [queries, ...columns],
        [`${attention}.k_proj.${kind}`]: [keys, ...columns],
        [`${attention}.v_proj.${kind}`]: [keys, ...columns],
      });
    return [
      single(`${layer}.input_layernorm.weight`, hidden),
      // Phi-3's checkpoints have these joined already.
      isPhi ? single(`${attention}.qkv_proj.weight`, queries + 2 * keys, hidden) : joined("weight", hidden),
      ...(model_type === "qwen2" ? [joined("bias")] : []),
      single(`${attention}.o_proj.weight`, hidden, queries),
      single(`${layer}.post_attention_layernorm.weight`, hidden),
      isPhi
        ? single(`${mlp}.gate_up_proj.weight`, 2 * inner, hidden)
        : parameter(`${mlp}.gate_up_proj.weight`, {
            [`${mlp}.gate_proj.weight`]: [inner, hidden],
            [`${mlp}.up_proj.weight`]: [inner, hidden],
          }),
      single(`${mlp}.down_proj.weight`, hidden, inner),
    ];
  });
  return [
    single(EMBEDDINGS, vocab_size, hidden),
    ...layers,
    single("model.norm.weight", hidden),
    ...(config.tie_word_embeddings ? [] : [single(HEAD, vocab_size, hidden)]),
  ];
}

function phiName(llamaName: string): string {
  return llamaName
    .replace(/^model\./, "transformer.")
    .replace(".embed_tokens.", ".embd.")
    .replace(".layers.", ".h.")
    .replace(".input_layernorm.", ".ln.")
    .replace(".self_attn.", ".mixer.")
    .replace(".o_proj.", ".out_proj.");
}
