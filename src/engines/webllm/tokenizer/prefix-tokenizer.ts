import { commonPrefixLength, concatenate } from "../../../core/token-ids.ts";

/** The last characters of a cached prefix, which are tokenised again with the text that follows. */
const OVERLAP = 160;
/** How many tokens of the overlap must match the whole prefix's tokens, just before the first token that changes. */
const MIN_AGREEING_TOKENS = 6;
/** A prefix is cached if it is this many characters longer than the longest cached prefix of the text. */
const MIN_GAIN = 2 * OVERLAP;
const MAX_PREFIXES = 48;

interface Prefix {
  text: string;
  ids: Int32Array;
  overlap: string;
  overlapIds: Int32Array;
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
  readonly #prefixes = new Set<Prefix>();
  #previous = "";

  constructor(encodeWhole: (text: string) => Int32Array) {
    this.#encodeWhole = encodeWhole;
  }

  encode(text: string): Int32Array {
    let prefix = this.#findLongestPrefix(text);
    const shared = sharedLines(text, this.#previous, prefix?.text.length ?? 0);
    if (shared >= (prefix?.text.length ?? 0) + MIN_GAIN) prefix = this.#cachePrefix(text.slice(0, shared), prefix);
    this.#previous = text;
    return this.#encodeFrom(prefix, text);
  }

  #findLongestPrefix(text: string): Prefix | undefined {
    const prefixes = [...this.#prefixes].filter((prefix) => text.slice(0, prefix.text.length) === prefix.text);
    for (const prefix of prefixes) {
      this.#prefixes.delete(prefix);
      this.#prefixes.add(prefix);
    }
    return prefixes.sort((a, b) => b.text.length - a.text.length)[0];
  }

  #cachePrefix(text: string, shorter: Prefix | undefined): Prefix {
    const ids = this.#encodeFrom(shorter, text);
    // Half a surrogate pair would crash the tokenizer.
    const overlap = text.slice(-OVERLAP).toWellFormed();
    const overlapIds = this.#encodeWhole(overlap);
    const agreeing = commonPrefixLength(overlapIds.toReversed(), ids.slice(-overlapIds.length).reverse());
    const prefix = { text, ids, overlap, overlapIds, agreeing };
    this.#prefixes.add(prefix);
    for (const oldest of this.#prefixes) if (this.#prefixes.size > MAX_PREFIXES) this.#prefixes.delete(oldest);
    return prefix;
  }

  #encodeFrom(prefix: Prefix | undefined, text: string): Int32Array {
    if (!prefix) return this.#encodeWhole(text);
    const rest = this.#encodeWhole(prefix.overlap + text.slice(prefix.text.length));
    const unchanged = commonPrefixLength(rest, prefix.overlapIds);
    const changed = prefix.overlapIds.length - unchanged;
    if (prefix.agreeing < changed + MIN_AGREEING_TOKENS) return this.#encodeWhole(text);
    return concatenate(prefix.ids.subarray(0, prefix.ids.length - changed), rest.subarray(unchanged));
  }
}

/** The length of the whole lines that both texts start with, or less than `least` if they differ before that. */
function sharedLines(a: string, b: string, least: number): number {
  if (a.slice(0, least) !== b.slice(0, least)) return 0;
  let length = least;
  while (length < a.length && a[length] === b[length]) length++;
  return a.lastIndexOf("\n", length - 1) + 1;
}
