// In a sliding window, a token attends only to so many tokens before it. MLC's configs declare two kinds.

/** As in mlc-chat-config.json and in a library's metadata, where -1 stands for none. */
export interface Windows {
  context_window_size?: number | null;
  sliding_window_size?: number | null;
}

/** A window in place of a context holds for every layer (Mistral). Winnow turns it off, which is right only within it. */
export function modelWindowOf({ context_window_size: context, sliding_window_size: window }: Windows): number | null {
  return isSet(window) && !isSet(context) ? window : null;
}

/**
 * A window beside a context holds for some layers (Gemma 3), and is compiled into the library. TVM applies it to each
 * forked part of a sequence separately, and not at all among the tokens of one pass. So past the window, only a single
 * sequence in passes no longer than the window is right. Rewinding is safe, since such a cache keeps every token.
 */
export function layerWindowOf({ context_window_size: context, sliding_window_size: window }: Windows): number | null {
  return isSet(window) && isSet(context) ? window : null;
}

export function isSet(size: number | null | undefined): size is number {
  return (size ?? -1) > 0;
}
