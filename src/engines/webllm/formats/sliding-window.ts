// In a sliding window, a token attends to only a fixed number of earlier tokens. MLC's configs declare two kinds.

/** As in mlc-chat-config.json and in a library's metadata, where -1 stands for none. */
export interface Windows {
  context_window_size?: number | null;
  sliding_window_size?: number | null;
}

/**
 * A window declared without a context size applies to every layer (Mistral). Winnow turns that window off, which is
 * correct only for prompts that fit within it.
 */
export function modelWindowOf({ context_window_size: context, sliding_window_size: window }: Windows): number | null {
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

export function isSet(size: number | null | undefined): size is number {
  return (size ?? -1) > 0;
}
