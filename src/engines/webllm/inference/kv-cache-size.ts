// How many tokens the KV cache gets.
import { EXTRA_BYTES } from "../../catalogue/model-entry.ts";
import { PAGE_SIZE } from "./backend.ts";

/** Enough for a cohort's stems beside its examples. */
const USUAL_TOKENS = 12_288;

/** More than this is never kept. Two long prompts' worth lets one set of examples wait while another is in use. */
export function tokensWorthKeeping(longestPrompt: number): number {
  return Math.max(USUAL_TOKENS, 2 * longestPrompt);
}

/** The pages to allocate. A prompt that fills the context needs one more, to copy from. */
export function pagesToAllocate(context: number, bytesPerToken: number, extraBytes = EXTRA_BYTES): number {
  const tokens = Math.min(tokensWorthKeeping(context), context + extraBytes / bytesPerToken);
  return Math.max(Math.floor(tokens / PAGE_SIZE), Math.ceil(context / PAGE_SIZE) + 1);
}
