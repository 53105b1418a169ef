export function commonPrefixLength(a: Int32Array, b: Int32Array): number {
  const limit = Math.min(a.length, b.length);
  let length = 0;
  while (length < limit && a[length] === b[length]) length++;
  return length;
}

export function concatenate(a: Int32Array, b: Int32Array): Int32Array {
  const joined = new Int32Array(a.length + b.length);
  joined.set(a);
  joined.set(b, a.length);
  return joined;
}

/**
 * Orders prompts as a depth-first walk of their trie, so that no shared prefix is computed twice.
 * The walk starts in the branch that is already `cached`.
 */
export function inTrieOrder<T extends { ids: Int32Array }>(prompts: readonly T[], cached: Int32Array): T[] {
  return prompts
    .map((prompt) => ({ prompt, reusable: commonPrefixLength(prompt.ids, cached) }))
    .sort((a, b) => b.reusable - a.reusable || compareIds(a.prompt.ids, b.prompt.ids))
    .map(({ prompt }) => prompt);
}

export function compareIds(a: Int32Array, b: Int32Array): number {
  const fork = commonPrefixLength(a, b);
  return (a[fork] ?? -1) - (b[fork] ?? -1);
}
