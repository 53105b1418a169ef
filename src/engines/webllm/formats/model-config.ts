// The parts of a model's JSON files that Winnow reads.
import { z } from "zod";
import type { MlcConfig } from "./compiled-settings.ts";

export const convTemplate = z.object({
  system_template: z.string(),
  system_prefix_token_ids: z.array(z.int()).nullish(),
  add_role_after_system_message: z.boolean().nullish(),
  roles: z.object({ user: z.string(), assistant: z.string() }),
  role_templates: z.record(z.string(), z.string()).nullish(),
  role_content_sep: z.string().nullish(),
  role_empty_sep: z.string().nullish(),
  seps: z.array(z.string()).min(1),
  stop_str: z.array(z.string()).nullish(),
  stop_token_ids: z.array(z.int()).nullish(),
});
export type ConvTemplate = z.output<typeof convTemplate>;

/** mlc-chat-config.json */
export const chatConfig = z.object({
  context_window_size: z.int().nullish(),
  sliding_window_size: z.int().nullish(),
  conv_template: convTemplate,
});
export type ChatConfig = z.output<typeof chatConfig>;

/** tensor-cache.json. Only Winnow's own builder writes `sha256`. */
export const weightManifest = z.object({
  records: z.array(z.object({ dataPath: z.string(), nbytes: z.int(), sha256: z.string().optional() })),
});
export type WeightManifest = z.output<typeof weightManifest>;

const tokenText = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish();
const namedTemplates = z
  .array(z.object({ name: z.string(), template: z.string() }))
  .transform((templates) => templates.find(({ name }) => name === "default")?.template);

/** tokenizer_config.json */
export const tokenizerConfig = z.object({
  chat_template: z.union([z.string(), namedTemplates]).nullish(),
  bos_token: tokenText,
  eos_token: tokenText,
  add_bos_token: z.boolean().nullish(),
});
export type TokenizerConfig = z.output<typeof tokenizerConfig>;

const templateStep = z.looseObject({ SpecialToken: z.looseObject({ id: z.string() }).optional() });
const processor = z.looseObject({ single: z.array(templateStep).optional() });

/** tokenizer.json. Every level keeps unknown keys, because the file is serialised again. */
export const tokenizerFile = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int(), content: z.string(), special: z.boolean() })).default([]),
  normalizer: z.unknown().optional(),
  post_processor: processor.extend({ processors: z.array(processor).optional() }).nullish(),
  model: z.custom<object>((model) => typeof model === "object" && model !== null),
});
export type TokenizerFile = z.output<typeof tokenizerFile>;

/** A model's small files: all that is needed to pin it. */
export interface ModelDescription {
  /** Covers the weight manifest, the tokenizer and the configuration. */
  hash: string;
  chatConfig: ChatConfig;
  manifest: WeightManifest;
  tokenizerFile: TokenizerFile;
  tokenizerConfig: TokenizerConfig;
  /** For weights that come in MLC's format: the settings that their library must have. */
  mlcConfig?: MlcConfig;
}
