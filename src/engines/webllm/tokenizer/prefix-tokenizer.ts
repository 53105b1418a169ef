import { commonPrefixLength, concatenate } from "../../../core/token-ids.ts";

/** Characters of a known start that are tokenised again with what follows. */
const SEAM = 160;
/** Tokens of the seam that must come out as they did in the whole start, before any that change. */
const AGREEMENT = 6;
/** A start is remembered if it is this much longer than the best one known. */
const WORTH_KEEPING = 2 * SEAM;
const MOST_STARTS = 48;

interface Start {
  text: string;
  ids: Int32Array;
  seam: string;
  seamIds: Int32Array;
  /** How many of the seam's last tokens are the start's last tokens. */
  agreeing: number;
}

/**
 * Tokenises texts that begin alike without going over their shared start each time. A tokenizer's choices reach only a
 * little way along the text. So the end of a known start is tokenised again with the rest, and the two rows of ids are
 * joined where they agree on several tokens running. If they do not, the text is tokenised whole.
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

/** The length of the whole lines that both start with, or less than `least` if they part before it. */
function sharedLines(a: string, b: string, least: number): number {
  if (a.slice(0, least) !== b.slice(0, least)) return 0;
  let length = least;
  while (length < a.length && a[length] === b[length]) length++;
  return a.lastIndexOf("\n", length - 1) + 1;
}
