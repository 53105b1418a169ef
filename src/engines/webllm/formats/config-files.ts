// Reads and parses the config and tokenizer files in a model's folder.
import { z } from "zod";
import { InputError } from "../../../core/errors.ts";
import { isPlainFileName } from "../../custom-model-source.ts";
import type { ModelFolder } from "../../files/model-folder.ts";
import { parseJson } from "../../files/parse-json.ts";
import { type HubConfig, hubConfig } from "./architectures.ts";
import { type MlcConfig, mlcConfig } from "./compiled-settings.ts";
import * as formats from "./model-config.ts";

export const MLC_CONFIG = "mlc-chat-config.json";
export const HUB_CONFIG = "config.json";
/** The second is what MLC called it until 2025. */
const MLC_MANIFESTS = ["tensor-cache.json", "ndarray-cache.json"];
const TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];

export const fileName = z.string().refine(isPlainFileName, "must be the name of a file in the same folder");

const tensor = z.looseObject({
  name: z.string(),
  shape: z.array(z.int()),
  dtype: z.string(),
  byteOffset: z.int().min(0),
  nbytes: z.int().min(0),
});
const manifest = z.object({
  records: z.array(z.object({ dataPath: fileName, nbytes: z.int(), records: z.array(tensor) })).min(1),
});
/** One file of weights, and where each tensor lies in it. */
export type Shard = z.output<typeof manifest>["records"][number];

const tokenIds = z.union([z.int().transform((id) => [id]), z.array(z.int())]).nullish();
const endings = z.object({ eos_token_id: tokenIds });

/** By file name. */
export type Texts = Record<string, string>;

export type Layout =
  { format: "mlc"; config: MlcConfig; shards: Shard[] } | { format: "safetensors"; config: HubConfig };

export interface Tokens {
  tokenizerFile: formats.TokenizerFile;
  tokenizerConfig: formats.TokenizerConfig;
  /** The end-of-sequence ids in a Hugging Face folder's configs. */
  stopIds: number[];
}

/** The files that say which library a model needs. MLC's format is preferred, where a folder has both. */
export async function readLayout(folder: ModelFolder): Promise<Texts> {
  const mlc = await readAll(folder, [MLC_CONFIG]);
  // The built-in models have a minimal MLC config, which only lets WebLLM load safetensors and names no architecture.
  if (mlc[MLC_CONFIG]?.includes('"model_config"')) {
    for (const name of MLC_MANIFESTS) {
      const found = await readAll(folder, [name]);
      if (name in found) return { ...mlc, ...found };
    }
    throw new InputError(`It has ${MLC_CONFIG} but no ${MLC_MANIFESTS[0]}, which "mlc_llm convert_weight" writes.`);
  }
  const hub = await readAll(folder, [HUB_CONFIG]);
  if (HUB_CONFIG in hub) return hub;
  if (MLC_CONFIG in mlc) {
    throw new InputError(
      `Its ${MLC_CONFIG} has no "model_config". Write it again with a current "mlc_llm gen_config".`,
    );
  }
  if (await folder.read("adapter_config.json")) {
    throw new InputError("It is an adapter, and not a whole model. Merge it into its base model (merge_and_unload).");
  }
  throw new InputError(
    `There is no ${MLC_CONFIG} or ${HUB_CONFIG} there. Give the folder that holds one, with the weights. ` +
      "A GGUF file needs a server such as llama.cpp's, which Winnow can use as an endpoint.",
  );
}

export function parseLayout(texts: Texts): Layout {
  const mlc = texts[MLC_CONFIG];
  if (mlc === undefined) {
    return { format: "safetensors", config: parseJson(HUB_CONFIG, texts[HUB_CONFIG] ?? "", hubConfig) };
  }
  const name = MLC_MANIFESTS.find((candidate) => candidate in texts) ?? "";
  const shards = parseJson(name, texts[name] ?? "", manifest).records;
  for (const { dataPath, nbytes, records } of shards) {
    const outside = records.find((record) => record.byteOffset + record.nbytes > nbytes);
    if (outside) throw new InputError(`${name} puts ${outside.name} past the end of ${dataPath}.`);
  }
  return { format: "mlc", config: parseJson(MLC_CONFIG, mlc, mlcConfig), shards };
}

export function readTokens(folder: ModelFolder, { format }: Layout): Promise<Texts> {
  return readAll(folder, [...TOKENIZER_FILES, ...(format === "safetensors" ? ["generation_config.json"] : [])]);
}

export function parseTokens(texts: Texts): Tokens {
  const parse = <Shape extends z.ZodType>(name: string, shape: Shape): z.output<Shape> =>
    parseJson(name, texts[name] ?? "{}", shape);
  if (!("tokenizer.json" in texts)) {
    throw new InputError(
      "It has no tokenizer.json. transformers writes one: AutoTokenizer.from_pretrained(FOLDER).save_pretrained(FOLDER).",
    );
  }
  const config = parse("tokenizer_config.json", formats.tokenizerConfig);
  return {
    tokenizerFile: parse("tokenizer.json", formats.tokenizerFile),
    // As in transformers, a separate template file takes precedence.
    tokenizerConfig: { ...config, chat_template: texts["chat_template.jinja"] ?? config.chat_template },
    stopIds: [HUB_CONFIG, "generation_config.json"].flatMap((name) => parse(name, endings).eos_token_id ?? []),
  };
}

/** A token past the last embedding would be read from other memory, with no error. */
export function checkVocabulary({ tokenizerFile, tokenizerConfig }: Tokens, embeddings: number): void {
  const { vocab } = tokenizerFile.model as { vocab?: unknown };
  const ordinary = typeof vocab === "object" && vocab !== null ? Object.keys(vocab).length : 0;
  const { chat_template, bos_token, eos_token } = tokenizerConfig;
  const inUse = [chat_template, bos_token, eos_token].join();
  const beyond = tokenizerFile.added_tokens.find(({ id, content }) => id >= embeddings && inUse.includes(content));
  if (ordinary <= embeddings && !beyond) return;
  const has = beyond ? `the token ${beyond.content} at ${beyond.id}` : `${ordinary} tokens`;
  throw new InputError(
    `Its tokenizer has ${has}, and its weights have embeddings for ${embeddings}. Use the tokenizer that it was trained with.`,
  );
}

async function readAll(folder: ModelFolder, names: readonly string[]): Promise<Texts> {
  const found = await Promise.all(names.map(async (name) => [name, await (await folder.read(name))?.text()] as const));
  return Object.fromEntries(found.flatMap(([name, text]) => (text === undefined ? [] : [[name, text]])));
}
