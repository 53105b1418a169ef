import type { Answer } from "../core/model.ts";
import { awaitWrites, type Database } from "./database.ts";
import type { AnswerKey, WaveKey } from "./tables.ts";

/** The most shared answers to keep. */
const MAX_SHARED = 250_000;
/** Trimming reads every answer, so it goes down to this share of the limit in order to run rarely. */
const TRIM_TO = 0.8;
/** How many answers to read at once. */
const BATCH = 5000;

/** Shared answers have string keys, which sort before any array key. */
const sharedKeys = (after = ""): IDBKeyRange => IDBKeyRange.bound(after, [], true, true);

/** The answer cache: replies that all runs share, and replies private to an unfinished run. */
export class AnswerStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async get(keys: readonly AnswerKey[]): Promise<(Answer | undefined)[]> {
    const { store } = this.#db().transaction("answers");
    const found = await Promise.all(keys.map((key) => store.get(key)));
    return found.map((entry) => (entry && "reply" in entry ? entry.reply : undefined));
  }

  async put(entries: readonly [AnswerKey, Answer][]): Promise<void> {
    const transaction = this.#db().transaction("answers", "readwrite");
    const puts = entries.map(([key, reply]) => transaction.store.put({ reply, storedAt: Date.now() }, key));
    // Auto-commit would wait for this thread, which may be busy for a long time, or be killed.
    transaction.commit();
    await awaitWrites(transaction, puts);
  }

  /** Protects shared answers, stored yet or not, from eviction until the wave's run is finished or deleted. */
  async reserve(wave: WaveKey, needs: readonly string[]): Promise<void> {
    const transaction = this.#db().transaction("answers", "readwrite");
    await awaitWrites(transaction, [transaction.store.put({ needs }, wave)]);
  }

  async delete(keys: readonly AnswerKey[]): Promise<void> {
    const transaction = this.#db().transaction("answers", "readwrite");
    const deletes = keys.map((key) => transaction.store.delete(key));
    await awaitWrites(transaction, deletes);
  }

  /** Counts the shared answers. */
  count(): Promise<number> {
    return this.#db().count("answers", sharedKeys());
  }

  /** Deletes the shared answers. Reservations stay, to protect the answers that are computed again. */
  clear(): Promise<void> {
    return this.#db().delete("answers", sharedKeys());
  }

  /** Over the limit, evicts the oldest: first those that no unfinished run needs, and never those that `run` needs. */
  async trim(run: string, limit = MAX_SHARED): Promise<void> {
    const count = await this.count();
    if (count <= limit) return;
    const [reserved, own, keys] = await Promise.all([this.#reserved(), this.#neededBy(run), this.#oldestFirst()]);
    const unreserved = keys.filter((key) => !reserved.has(key));
    const evicted = unreserved.slice(0, count - Math.floor(TRIM_TO * limit));
    const protectedKeys = new Set(own);
    const needed = keys.filter((key) => reserved.has(key) && !protectedKeys.has(key));
    await this.delete([...evicted, ...needed.slice(0, Math.max(0, count - evicted.length - limit))]);
  }

  /** Deletes all shared answers that no unfinished run needs. Returns whether there were any. */
  async evictUnused(): Promise<boolean> {
    const reserved = await this.#reserved();
    const keys = (await this.#db().getAllKeys("answers", sharedKeys())) as string[];
    const unreserved = keys.filter((key) => !reserved.has(key));
    await this.delete(unreserved);
    return unreserved.length > 0;
  }

  async #reserved(): Promise<Set<string>> {
    const runs = await this.#db().getAllKeys("runs");
    return new Set((await Promise.all(runs.map((run) => this.#neededBy(run)))).flat());
  }

  async #neededBy(run: string): Promise<string[]> {
    const waves = await this.#db().getAll("answers", IDBKeyRange.bound([run, 0], [run, Infinity]));
    return waves.flatMap((wave) => ("needs" in wave ? wave.needs : []));
  }

  async #oldestFirst(): Promise<string[]> {
    const dated: { key: string; storedAt: number }[] = [];
    for (;;) {
      const { store } = this.#db().transaction("answers");
      const range = sharedKeys(dated.at(-1)?.key);
      const [keys, entries] = await Promise.all([store.getAllKeys(range, BATCH), store.getAll(range, BATCH)]);
      for (const [index, entry] of entries.entries())
        dated.push({ key: keys[index] as string, storedAt: "storedAt" in entry ? entry.storedAt : 0 });
      if (keys.length < BATCH) return dated.sort((a, b) => a.storedAt - b.storedAt).map(({ key }) => key);
    }
  }
}
