// How many tokens the KV cache gets.
import { EXTRA_BYTES } from "../../catalogue/model-entry.ts";
import { PAGE_SIZE } from "./backend.ts";

/** Enough for the few-shot examples plus the question stems of one cohort. */
const USUAL_TOKENS = 12_288;

/** The most tokens to cache. Twice the longest prompt keeps one set of examples cached while another is in use. */
export function maxCachedTokens(longestPrompt: number): number {
  return Math.max(USUAL_TOKENS, 2 * longestPrompt);
}

/** The pages to allocate. A prompt that fills the context needs one spare, since a fork copies its last page. */
export function pagesToAllocate(context: number, bytesPerToken: number, extraBytes = EXTRA_BYTES): number {
  const tokens = Math.min(maxCachedTokens(context), context + extraBytes / bytesPerToken);
  return Math.max(Math.floor(tokens / PAGE_SIZE), Math.ceil(context / PAGE_SIZE) + 1);
}
