import type { QuotaGuard } from "../recovery/quota-guard.ts";
import type { AnswerCache } from "../runner/answer-cache.ts";
import type { AnswerStore } from "../storage/answer-store.ts";
import type { AnswerKey } from "../storage/tables.ts";

/** The stored prefixes of the keys that only one run may read. */
const KEY_PREFIXES = { own: "own", unreliable: "doubted" };

interface CacheOwner {
  /** Null for a run that is not stored. */
  run: string | null;
  model: string;
  /**
   * - `shared`: every run reads and writes these answers.
   * - `own`: only this run does.
   * - `unreliable`: the same, and apart from `own`, since the model may give wrong replies on this GPU.
   */
  scope: "shared" | keyof typeof KEY_PREFIXES;
}

/** The stored answer cache, as one model in one run sees it. */
export function createRunAnswerCache(answers: AnswerStore, quota: QuotaGuard, owner: CacheOwner): AnswerCache {
  const { run, model, scope } = owner;
  const keyOf = (hash: string): AnswerKey =>
    scope === "shared" ? hash : [run ?? "", `${KEY_PREFIXES[scope]} ${hash}`];
  let waves = 0;
  return {
    async getAnswers(hashes) {
      const wave = waves++;
      // Read first: on a full disk, a write that fails takes the database with it.
      const found = await quota.retry(() => answers.get(hashes.map(keyOf)));
      if (run !== null && scope === "shared") await quota.write(() => answers.reserve([run, wave, model], hashes));
      return found;
    },
    async putAnswers(entries) {
      if (run === null && scope !== "shared") return;
      await quota.write(() => answers.put(entries.map(([hash, reply]) => [keyOf(hash), reply])));
    },
  };
}
