import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Answer } from "../core/model.ts";
import type { Question } from "../core/question.ts";
import type { DatasetSummary } from "../datasets/sources/open-dataset.ts";
import type { StoredItem } from "../results/run-aggregator.ts";
import type { AskedQuestion } from "../experiment/plan.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { ExampleKey, StoredExample } from "./examples.ts";

const NAME = "winnow";
/** Raising the version closes the database in every tab of an older release, even mid-run. Prefer optional fields. */
const VERSION = 2;
const TABLES = ["examples", "datasets", "summaries", "answers", "speeds", "runs", "questions", "items"] as const;
/** Opening waits behind any upgrade, which a frozen tab can block for ever. */
const OPEN_TIMEOUT_MS = 30_000;

const NEWER = "This browser's saved runs are from a newer Winnow. They are untouched; update Winnow to open them.";
const UPGRADED = "A newer Winnow has opened this browser's saved runs in another tab. Reload this page to go on.";
const CLEARED = "The browser has closed Winnow's storage, as it does when site data is cleared. Reload this page.";
const BLOCKED = "Another tab is holding up Winnow's storage. Close Winnow's other tabs, and reload this page.";

/** A hash of the model's identity and the request, with a run's id if the answer is private to that run. */
export type AnswerKey = string | [run: string, hash: string];
export type WaveKey = [run: string, wave: number, model: string];

export interface Tables extends DBSchema {
  /** By pin. */
  datasets: { key: string; value: { questions: Question[] } };
  /** Stored separately from the questions, so that listing datasets is quick. */
  summaries: { key: [source: string, pin: string]; value: DatasetSummary };
  /** Also, for each wave of an unfinished run, the shared answers that it needs. */
  answers: { key: AnswerKey | WaveKey; value: { reply: Answer; storedAt: number } | { needs: readonly string[] } };
  /** Tokens per second, by model and GPU. */
  speeds: { key: string; value: number };
  /** Records without their examples. */
  runs: { key: string; value: RunRecord };
  /** By run. */
  questions: { key: string; value: AskedQuestion[] };
  examples: { key: ExampleKey; value: StoredExample };
  items: { key: [run: string, arm: number, position: number]; value: StoredItem };
}

/** Returns the connection, or throws an error that says why it was closed. */
export type Database = () => IDBPDatabase<Tables>;

export async function openDatabase(name = NAME): Promise<Database> {
  let closed: string | undefined;
  let failure: unknown;
  // An upgrade transaction can await only database requests, so the migration is imported first, and only if needed.
  const isOld = (await indexedDB.databases()).some((database) => database.name === name && database.version === 1);
  const migration = isOld ? await import("./migrate.ts") : undefined;
  const opening = openDB<Tables>(name, VERSION, {
    upgrade(db, from, _, transaction) {
      for (const table of TABLES) if (!db.objectStoreNames.contains(table)) db.createObjectStore(table);
      if (from !== 1) return;
      (migration?.migrateRuns(transaction) ?? Promise.reject(new Error(BLOCKED))).catch((error: unknown) => {
        failure = error;
        // Aborting leaves the database unchanged and makes opening it fail. A full disk has already aborted the
        // transaction.
        if (!transaction.error) transaction.abort();
      });
    },
    // Another tab is waiting to upgrade or delete it.
    blocking(_, wanted, { target }) {
      closed = wanted === null ? CLEARED : UPGRADED;
      (target as IDBDatabase).close();
    },
    terminated: () => (closed = CLEARED),
  });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const overdue = new Promise<never>((_, reject) => (timer = setTimeout(reject, OPEN_TIMEOUT_MS, new Error(BLOCKED))));
  try {
    const db = await Promise.race([opening, overdue]);
    return () => {
      if (closed) throw new Error(closed);
      return db;
    };
  } catch (error) {
    throw error instanceof Error && error.name === "VersionError" ? new Error(NEWER) : (failure ?? error);
  } finally {
    clearTimeout(timer);
  }
}

/** Every key that starts with a run's id. An array sorts after any number or string. */
export function runKeys(run: string): IDBKeyRange {
  return IDBKeyRange.bound([run], [run, []]);
}

/** Rejects with the transaction's own error, since its requests would only report an AbortError. */
export async function awaitWrites(
  transaction: { done: Promise<void> },
  requests: readonly Promise<unknown>[],
): Promise<void> {
  const [, ended] = await Promise.allSettled([Promise.all(requests), transaction.done]);
  if (ended.status === "rejected") throw ended.reason;
}
