import { expect, test } from "vitest";
import { TokenTrie } from "../../src/estimate/token-trie.ts";

// Worked by hand: each row adds the tokens after the longest start that it shares with an earlier row.
const ROWS = [
  { ids: [1, 2, 3, 4], shared: 0 },
  { ids: [1, 2, 5], shared: 2 },
  { ids: [1, 2, 3, 4], shared: 4 },
  { ids: [1, 2], shared: 2 },
  { ids: [7, 2, 3], shared: 0 },
  { ids: [1, 2, 3, 4, 6, 6], shared: 4 },
  { ids: [1, 2, 4, 4], shared: 2 },
];
const DISTINCT_PREFIXES = 4 + 1 + 3 + 2 + 2;

test("the trie counts each distinct prefix once, and returns the length of the prefix already present", () => {
  const trie = new TokenTrie();
  expect(ROWS.map(({ ids }) => trie.add(Int32Array.from(ids)))).toEqual(ROWS.map(({ shared }) => shared));
  expect(trie.tokens).toBe(DISTINCT_PREFIXES);
});

test("the order of the rows does not change the count", () => {
  const trie = new TokenTrie();
  for (const { ids } of ROWS.toReversed()) trie.add(Int32Array.from(ids));
  expect(trie.tokens).toBe(DISTINCT_PREFIXES);
});
