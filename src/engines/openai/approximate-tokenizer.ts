// For the plan before a run, which contacts no server.
import { asMessages } from "../../core/messages-as-text.ts";
import { getOrMake } from "../../core/lists.ts";
import type { Prompt } from "../../core/model.ts";

/** A word with the space before it, or any other character, stands for a token. */
const PIECE = / ?\p{L}+|[^]/gu;

/** Takes the place of a tokenizer that only the server has. */
export function roughEncoder(): { encodePrompt(prompt: Prompt): Int32Array; render(prompt: Prompt): string } {
  const ids = new Map<string, number>();
  return {
    encodePrompt: (prompt) =>
      Int32Array.from(asMessages(prompt).match(PIECE) ?? [], (piece) => getOrMake(ids, piece, () => ids.size)),
    render: asMessages,
  };
}
