import { at } from "../../../core/lists.ts";
import type { ConvTemplate, TokenizerConfig } from "../formats/model-config.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** What generation needs to know of a model's tokens. */
export interface Vocabulary {
  stopIds: ReadonlySet<number>;
  /** The text that these tokens add to whatever came before them. */
  decode(ids: readonly number[]): string;
}

export function createVocabulary(tokenizer: Tokenizer, { eos_token }: TokenizerConfig, conv: ConvTemplate): Vocabulary {
  const named = [eos_token ?? [], conv.stop_str ?? []].flat().flatMap((text) => tokenizer.controlId(text) ?? []);
  // SentencePiece drops the space that opens its input, so another token goes first.
  const anchor = at(tokenizer.encode("a").subarray(-1), 0);
  const { length } = tokenizer.decode(Int32Array.of(anchor));
  return {
    stopIds: new Set([...(conv.stop_token_ids ?? []), ...named]),
    decode: (ids) => tokenizer.decode(Int32Array.from([anchor, ...ids])).slice(length),
  };
}
