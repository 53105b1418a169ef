import type { Answer } from "../core/model.ts";
import type { QuotaGuard } from "../recovery/quota-guard.ts";
import type { AnswerCache } from "../runner/answer-cache.ts";
import type { AnswerStore } from "../storage/answer-store.ts";
import type { AnswerKey } from "../storage/tables.ts";

/** The stored prefixes of the keys that only one run may read. */
const KEY_PREFIXES = { own: "own", unreliable: "doubted" };

export interface CacheOwner {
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
export class RunAnswerCache implements AnswerCache {
  readonly #answers: AnswerStore;
  readonly #quota: QuotaGuard;
  readonly #owner: CacheOwner;
  #wave = 0;

  constructor(answers: AnswerStore, quota: QuotaGuard, owner: CacheOwner) {
    this.#answers = answers;
    this.#quota = quota;
    this.#owner = owner;
  }

  async getAnswers(hashes: readonly string[]): Promise<(Answer | undefined)[]> {
    const { run, model, scope } = this.#owner;
    const wave = this.#wave++;
    if (run !== null && scope === "shared")
      await this.#quota.write(() => this.#answers.reserve([run, wave, model], hashes));
    return this.#answers.get(hashes.map((hash) => this.#keyOf(hash)));
  }

  async putAnswers(entries: readonly [string, Answer][]): Promise<void> {
    if (this.#owner.run === null && this.#owner.scope !== "shared") return;
    const keyed = entries.map(([hash, reply]): [AnswerKey, Answer] => [this.#keyOf(hash), reply]);
    await this.#quota.write(() => this.#answers.put(keyed));
  }

  #keyOf(hash: string): AnswerKey {
    const { run, scope } = this.#owner;
    return scope === "shared" ? hash : [run ?? "", `${KEY_PREFIXES[scope]} ${hash}`];
  }
}
