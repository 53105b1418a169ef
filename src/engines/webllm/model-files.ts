// Fetches a model's files, whether it is a catalogue model or a custom one.
import { sha256 } from "../../io/hash.ts";
import type { ModelEntry } from "../catalogue/model-entry.ts";
import type { DownloadProgress, Transfer } from "../engine.ts";
import { WEBLLM_CACHES } from "../files/cache-names.ts";
import { fetchCached, type FileRequest } from "../files/fetch-cached.ts";
import { checkJson, fetchShards, modelFile } from "./downloads/libraries-and-shards.ts";
import { mlcConfig } from "./formats/compiled-settings.ts";
import * as formats from "./formats/model-config.ts";

export async function describeModel(entry: ModelEntry, transfer: Transfer): Promise<formats.ModelDescription> {
  if (entry.custom) return (await import("./custom-models/describe.ts")).describeCustomModel(entry.custom);
  async function fetchText(name: string, wanted: Partial<FileRequest> = {}, folder = entry.folder): Promise<string> {
    const request = { ...modelFile(entry, folder, name, transfer.site), check: checkJson, ...wanted };
    return (await fetchCached(request, transfer)).text();
  }

  const [config, manifest, tokenizer, tokenizerConfig] = await Promise.all([
    fetchText("mlc-chat-config.json", { cache: WEBLLM_CACHES.config }, entry.manifests),
    fetchText("tensor-cache.json", {}, entry.manifests),
    fetchText("tokenizer.json"),
    fetchText("tokenizer_config.json", { ifMissing: "{}" }),
  ]);
  const parsedConfig = formats.tokenizerConfig.parse(JSON.parse(tokenizerConfig));
  // Newer repositories keep the template in a file of its own.
  const separate = parsedConfig.chat_template
    ? ""
    : await fetchText("chat_template.jinja", { ifMissing: "", check: undefined });

  // A model with a forward program of its own, such as gemma-4, describes it in one more file.
  const packageFile = entry.record?.model_manifest;
  const packaging = packageFile === undefined ? [] : [await fetchText(packageFile, { cache: WEBLLM_CACHES.config })];

  const hashes = await Promise.all([config, manifest, tokenizer, tokenizerConfig, separate, ...packaging].map(sha256));
  return {
    hash: await sha256(hashes.join()),
    chatConfig: formats.chatConfig.parse(JSON.parse(config)),
    manifest: formats.weightManifest.parse(JSON.parse(manifest)),
    tokenizerFile: formats.tokenizerFile.parse(JSON.parse(tokenizer)),
    tokenizerConfig: { ...parsedConfig, chat_template: parsedConfig.chat_template || separate },
    mlcConfig: mlcConfig.safeParse(JSON.parse(config)).data,
  };
}

export async function fetchWeights(
  entry: ModelEntry,
  { records }: formats.WeightManifest,
  transfer: Transfer,
  onProgress: DownloadProgress,
): Promise<void> {
  if (entry.custom)
    return (await import("./custom-models/copy-to-cache.ts")).copyToWebLLMCache(entry.custom, transfer, onProgress);
  const shards = records.map((shard) => ({
    ...shard,
    ...modelFile(entry, entry.folder, shard.dataPath, transfer.site),
  }));
  await fetchShards(shards, transfer, onProgress);
}
