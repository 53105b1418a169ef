import type { Answer } from "../core/model.ts";
import { fieldsOf } from "./checks.ts";
import { type Database, ifUnreadable, write } from "./database.ts";
import type { AnswerKey, WaveKey } from "./tables.ts";

/** The most shared answers to keep. */
const MAX_SHARED = 250_000;
/** Trimming reads every answer, so it goes down to this share of the limit in order to run rarely. */
const TRIM_TO = 0.8;
/** How many answers to read at once. */
const BATCH = 5000;

/** Shared answers have string keys, which sort before any array key. */
const sharedKeys = (after = ""): IDBKeyRange => IDBKeyRange.bound(after, [], true, true);

/** The answer cache: replies that all runs share, replies private to an unfinished run, and the answers of new rows. */
export class AnswerStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** A reply may be damaged. Only its request can tell, so the caller checks it. */
  async get<Stored = Answer>(keys: readonly AnswerKey[]): Promise<(Stored | undefined)[]> {
    const found = await this.#db((db) => {
      const { store } = db.transaction("answers");
      return Promise.all(keys.map((key) => store.get(key)));
    }).catch(ifUnreadable);
    return keys.map((_, index) => fieldsOf(found?.[index]).reply as Stored | undefined);
  }

  put(entries: readonly [AnswerKey, object][]): Promise<void> {
    return write(this.#db, ["answers"], (transaction) => {
      const table = transaction.objectStore("answers");
      const puts = entries.map(([key, reply]) => table.put({ reply, storedAt: Date.now() }, key));
      // Auto-commit would wait for this thread, which may be busy for a long time, or be killed.
      transaction.commit();
      return puts;
    });
  }

  /** Protects shared answers, stored yet or not, from eviction until the wave's run is finished or deleted. */
  reserve(wave: WaveKey, needs: readonly string[]): Promise<void> {
    return write(this.#db, ["answers"], (transaction) => [transaction.objectStore("answers").put({ needs }, wave)]);
  }

  delete(keys: readonly (AnswerKey | IDBKeyRange)[]): Promise<void> {
    return write(this.#db, ["answers"], (transaction) =>
      keys.map((key) => transaction.objectStore("answers").delete(key)),
    );
  }

  /** Counts the shared answers. */
  count(): Promise<number> {
    return this.#db((db) => db.count("answers", sharedKeys()));
  }

  /** Deletes the shared answers. Reservations stay, to protect the answers that are computed again. */
  clear(): Promise<void> {
    return this.delete([sharedKeys()]);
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
    const keys = (await this.#db((db) => db.getAllKeys("answers", sharedKeys()))) as string[];
    const unreserved = keys.filter((key) => !reserved.has(key));
    await this.delete(unreserved);
    return unreserved.length > 0;
  }

  async #reserved(): Promise<Set<string>> {
    const runs = await this.#db((db) => db.getAllKeys("runs"));
    return new Set((await Promise.all(runs.map((run) => this.#neededBy(run)))).flat());
  }

  async #neededBy(run: string): Promise<string[]> {
    const range = IDBKeyRange.bound([run, 0], [run, Infinity]);
    const waves = await this.#db((db) => db.getAll("answers", range)).catch(ifUnreadable);
    return (waves ?? []).flatMap((wave) => (fieldsOf(wave).needs ?? []) as string[]);
  }

  async #oldestFirst(): Promise<string[]> {
    const dated: { key: string; storedAt: number }[] = [];
    for (;;) {
      const range = sharedKeys(dated.at(-1)?.key);
      const [keys, entries] = await this.#db((db) => {
        const { store } = db.transaction("answers");
        return Promise.all([store.getAllKeys(range, BATCH), store.getAll(range, BATCH)]);
      });
      for (const [index, entry] of entries.entries())
        dated.push({ key: keys[index] as string, storedAt: Number(fieldsOf(entry).storedAt) || 0 });
      if (keys.length < BATCH) return dated.sort((a, b) => a.storedAt - b.storedAt).map(({ key }) => key);
    }
  }
}
