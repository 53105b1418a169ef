import { commonPrefixLength, concatenate } from "../../../core/token-ids.ts";

/** The last characters of a cached prefix, which are tokenised again with the text that follows. */
const SEAM = 160;
/** How many tokens of the overlap must match the whole prefix's tokens, just before the first token that changes. */
const AGREEMENT = 6;
/** A prefix is cached if it is this many characters longer than the longest cached prefix of the text. */
const WORTH_KEEPING = 2 * SEAM;
const MOST_STARTS = 48;

interface Start {
  text: string;
  ids: Int32Array;
  seam: string;
  seamIds: Int32Array;
  /** How many trailing tokens `overlapIds` and `ids` have in common. */
  agreeing: number;
}

/**
 * Tokenises texts without repeating the work for a shared prefix. A token depends only on nearby text, so the end of a
 * cached prefix is tokenised again with the rest, and the two lists of ids are joined where several consecutive tokens
 * agree. If too few agree, the whole text is tokenised.
 */
export class PrefixTokenizer {
  readonly #encodeWhole: (text: string) => Int32Array;
  /** The least recently used comes first. */
  readonly #starts = new Set<Start>();
  #previous = "";

  constructor(encodeWhole: (text: string) => Int32Array) {
    this.#encodeWhole = encodeWhole;
  }

  encode(text: string): Int32Array {
    let start = this.#longestStartOf(text);
    const shared = sharedLines(text, this.#previous, start?.text.length ?? 0);
    if (shared >= (start?.text.length ?? 0) + WORTH_KEEPING) start = this.#remember(text.slice(0, shared), start);
    this.#previous = text;
    return this.#encodeFrom(start, text);
  }

  #longestStartOf(text: string): Start | undefined {
    const starts = [...this.#starts].filter((start) => text.slice(0, start.text.length) === start.text);
    for (const start of starts) {
      this.#starts.delete(start);
      this.#starts.add(start);
    }
    return starts.sort((a, b) => b.text.length - a.text.length)[0];
  }

  #remember(text: string, shorter: Start | undefined): Start {
    const ids = this.#encodeFrom(shorter, text);
    // Half a surrogate pair would crash the tokenizer.
    const seam = text.slice(-SEAM).toWellFormed();
    const seamIds = this.#encodeWhole(seam);
    const agreeing = commonPrefixLength(seamIds.toReversed(), ids.slice(-seamIds.length).reverse());
    const start = { text, ids, seam, seamIds, agreeing };
    this.#starts.add(start);
    for (const oldest of this.#starts) if (this.#starts.size > MOST_STARTS) this.#starts.delete(oldest);
    return start;
  }

  #encodeFrom(start: Start | undefined, text: string): Int32Array {
    if (!start) return this.#encodeWhole(text);
    const rest = this.#encodeWhole(start.seam + text.slice(start.text.length));
    const unchanged = commonPrefixLength(rest, start.seamIds);
    const changed = start.seamIds.length - unchanged;
    if (start.agreeing < changed + AGREEMENT) return this.#encodeWhole(text);
    return concatenate(start.ids.subarray(0, start.ids.length - changed), rest.subarray(unchanged));
  }
}

/** The length of the whole lines that both texts start with, or less than `least` if they differ before that. */
function sharedLines(a: string, b: string, least: number): number {
  if (a.slice(0, least) !== b.slice(0, least)) return 0;
  let length = least;
  while (length < a.length && a[length] === b[length]) length++;
  return a.lastIndexOf("\n", length - 1) + 1;
}
