import { at } from "../core/lists.ts";
import { commonPrefixLength, compareIds } from "../core/token-ids.ts";

/** Counts the nodes in a trie of token sequences: the fewest tokens that any scheduler could compute for them. */
export class TokenTrie {
  tokens = 0;
  /** Sorted, so that a sequence shares its longest prefix with one of its neighbours. */
  readonly #sequences: Int32Array[] = [];

  /** Returns the length of the prefix that was already in the trie. */
  add(ids: Int32Array): number {
    let [low, high] = [0, this.#sequences.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compareIds(at(this.#sequences, middle), ids) < 0) low = middle + 1;
      else high = middle;
    }
    const neighbours = this.#sequences.slice(Math.max(0, low - 1), low + 1);
    const known = Math.max(0, ...neighbours.map((sequence) => commonPrefixLength(sequence, ids)));
    if (known < ids.length) this.#sequences.splice(low, 0, ids);
    this.tokens += ids.length - known;
    return known;
  }
}
