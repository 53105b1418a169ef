// The Cache API and Web Locks, which Node lacks, in memory.
import { onTestFinished, vi } from "vitest";
import { getOrMake } from "../../src/core/lists.ts";
import { WEBLLM_CACHES } from "../../src/engines/files/cache-names.ts";

/** `entries` has the model cache's responses by address. A write that would pass `quota` bytes fails as a browser's does. */
export function memoryCaches() {
  const storage = { entries: new Map(), quota: Infinity };
  const named = new Map([[WEBLLM_CACHES.model, storage.entries]]);
  const cacheOf = (entries) => ({
    keys: async () => [...entries.keys()].map((url) => ({ url })),
    match: async (key) => (entries.has(key) ? new Response(entries.get(key).body, entries.get(key)) : undefined),
    delete: async (key) => entries.delete(key),
    async put(key, response) {
      const body = Buffer.from(await response.arrayBuffer());
      const used = [...entries.values()].reduce((total, entry) => total + entry.body.length, 0);
      if (used + body.length > storage.quota) throw new DOMException("Quota exceeded.", "QuotaExceededError");
      entries.set(key, { body, headers: response.headers });
    },
  });
  vi.stubGlobal("caches", { open: async (name) => cacheOf(getOrMake(named, name, () => new Map())) });
  vi.stubGlobal("navigator", { locks: { request: (_, __, work) => work() } });
  onTestFinished(() => vi.unstubAllGlobals());
  return storage;
}
