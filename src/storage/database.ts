import { type IDBPDatabase, openDB } from "idb";
import type { Tables } from "./tables.ts";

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
        // Aborting leaves the database unchanged and makes opening it fail. A full disk aborts by itself.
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

/** Rejects with the transaction's own error, since its requests would only report an AbortError. */
export async function awaitWrites(
  transaction: { done: Promise<void> },
  requests: readonly Promise<unknown>[],
): Promise<void> {
  const [, ended] = await Promise.allSettled([Promise.all(requests), transaction.done]);
  if (ended.status === "rejected") throw ended.reason;
}
