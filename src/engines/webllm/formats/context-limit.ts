import type { ModelEntry } from "../../catalogue/model-entry.ts";
import type { ChatConfig } from "./model-config.ts";
import { isSet, modelWindowOf } from "./sliding-window.ts";

/** WebLLM's Mistral models were trained with at least this window, whatever window they were exported with. */
const OFFICIAL_MISTRAL_WINDOW = 4096;

/** The wanted context, capped at what the model allows, and that cap. */
export function resolveContext(
  entry: ModelEntry,
  config: ChatConfig,
  wanted: number,
): { context: number; maxContext: number } {
  const declared = modelWindowOf(config);
  const window = declared !== null && !entry.custom ? Math.max(declared, OFFICIAL_MISTRAL_WINDOW) : declared;
  const limits = [entry.contextCap, config.context_window_size, window].filter(isSet);
  const maxContext = limits.length > 0 ? Math.min(...limits) : wanted;
  return { context: Math.min(wanted, maxContext), maxContext };
}
