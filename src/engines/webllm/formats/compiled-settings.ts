// The settings that are compiled into a library, which weights must share to run on it.
import { z } from "zod";

/** MLC's name for weights that are computed in float32 as they are. */
export const UNQUANTIZED = "q0f32";

/** An mlc-chat-config.json, as `mlc_llm gen_config` writes it. */
export const mlcConfig = z.looseObject({
  model_type: z.string(),
  quantization: z.string(),
  vocab_size: z.int().min(1),
  model_config: z.record(z.string(), z.unknown()),
});
export type MlcConfig = z.output<typeof mlcConfig>;

/** By name. A nested setting's name is dotted. */
export type Settings = Record<string, unknown>;

/**
 * Settings that are chosen at load or by the library, or never read. Whether the vocabulary's size matters depends on
 * the library, so it is checked separately.
 */
const NOT_COMPILED =
  /^(sliding_window_size|(original_)?max_position_embeddings)$|(^|\.)(context_window_size|prefill_chunk_size|max_batch_size|attention_sink_size|tensor_parallel_shards|pipeline_parallel_stages|disaggregation|dtype|kwargs|(active_)?vocab_size|\w+_token_id)$/;
/** The meaning of these settings' absence from older MLC configs. Any other absent setting is not compared. */
const IF_ABSENT: Settings = { tie_word_embeddings: false, partial_rotary_factor: 1, attention_bias: false };

export function settingsOf({ model_type, quantization, model_config }: MlcConfig): Settings {
  // MLC has two names for RoPE's base. transformers has the second.
  const { position_embedding_base, rope_theta = position_embedding_base, ...others } = model_config;
  const base = rope_theta === undefined ? {} : { rope_theta };
  return Object.fromEntries(
    flatten({ ...IF_ABSENT, rope_scaling: null, ...others, ...base, model_type, quantization }, ""),
  );
}

/** Such as "rope_theta is 5000000, not 1000000". */
export function differences(weights: Settings, library: Settings): string[] {
  return Object.entries(weights).flatMap(([name, value]) => {
    const [mine, theirs] = [shown(value), shown(library[name])];
    if (!(name in library) || mine === theirs) return [];
    // A list has a number for each layer or frequency.
    return Array.isArray(value) ? `${name} is another list` : `${name} is ${mine}, not ${theirs}`;
  });
}

function flatten(settings: object, prefix: string): [string, unknown][] {
  return Object.entries(settings).flatMap(([key, value]: [string, unknown]): [string, unknown][] => {
    const name = prefix + key;
    if (NOT_COMPILED.test(name)) return [];
    if (typeof value !== "object" || value === null || Array.isArray(value)) return [[name, value ?? "none"]];
    // The "set" entry makes a group of settings differ from a null group.
    return [[name, "set"], ...flatten(value, `${name}.`)];
  });
}

function shown(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}
