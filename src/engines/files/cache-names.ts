// Where WebLLM looks for a model's files before it downloads them.
import type { Site } from "../../io/download.ts";

export const WEBLLM_CACHES = { config: "webllm/config", model: "webllm/model", library: "webllm/wasm" };

/** The model's folder as WebLLM requests it. WebLLM adds a revision to an address that has none. */
export function webLLMFolder(entry: { folder: string }, site: Site): string {
  const folder = new URL(entry.folder, site.base).href;
  return /\/resolve\/.+\//.test(folder) ? folder : `${folder}resolve/main/`;
}
