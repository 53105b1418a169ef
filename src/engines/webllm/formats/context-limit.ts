// The limits on a model's context. In a sliding window, a token attends to only a fixed number of earlier tokens.
import type { ModelEntry } from "../../catalogue/model-entry.ts";
import type { ChatConfig } from "./model-config.ts";

/** WebLLM's Mistral models were trained with at least this window, whatever window they were exported with. */
const OFFICIAL_MISTRAL_WINDOW = 4096;

/** As in mlc-chat-config.json and in a library's metadata, where -1 stands for none. */
export interface Windows {
  context_window_size?: number | null;
  sliding_window_size?: number | null;
}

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

/**
 * A window declared without a context size applies to every layer (Mistral). Winnow turns that window off, which is
 * correct only for prompts that fit within it.
 */
function modelWindowOf({ context_window_size: context, sliding_window_size: window }: Windows): number | null {
  return isSet(window) && !isSet(context) ? window : null;
}

/**
 * A window declared with a context size applies to some layers (Gemma 3), and is compiled into the library. TVM applies
 * it to each forked part of a sequence separately, and not at all among the tokens of one pass. So a prompt longer than
 * the window is correct only on a single sequence, in passes no longer than the window. Rewinding is safe, since such a
 * cache keeps every token.
 */
export function layerWindowOf({ context_window_size: context, sliding_window_size: window }: Windows): number | null {
  return isSet(window) && isSet(context) ? window : null;
}

function isSet(size: number | null | undefined): size is number {
  return (size ?? -1) > 0;
}
