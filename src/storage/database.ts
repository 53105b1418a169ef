import { type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from "idb";
import { isOutOfSpace, STORAGE_IS_FULL } from "../io/out-of-space.ts";
import type { Tables } from "./tables.ts";

const NAME = "winnow";
/** Raising the version closes the database in every tab of an older release, even mid-run. Prefer optional fields. */
const VERSION = 2;
const TABLES = ["examples", "datasets", "summaries", "answers", "speeds", "runs", "questions", "items"] as const;
/** Opening waits behind any upgrade, which a frozen tab can block for ever. */
const OPEN_TIMEOUT_MS = 30_000;
const ASK_AGAIN_MS = 300;

const NEWER = "This browser's saved runs are from a newer Winnow. They are untouched; update Winnow to open them.";
const UPGRADED = "A newer Winnow has opened this browser's saved runs in another tab. Reload this page to go on.";
const FULL = `${STORAGE_IS_FULL} Free some disk space, or delete something in the Runs tab.`;
const BLOCKED = "Another tab is holding up Winnow's storage. Close Winnow's other tabs, and reload this page.";

/** The names of the errors that a request gets when the browser closes its connection. */
const CLOSING_ERRORS = ["InvalidStateError", "AbortError", "UnknownError"];

/** Does some work with the database. The work may be done twice, if the browser closes the connection under it. */
export type Database = <T>(work: (db: IDBPDatabase<Tables>) => Promise<T>) => Promise<T>;

/**
 * Connects when first used, and again after any failure. When a write meets a full disk, Chromium closes every
 * connection, and opens none until there is room.
 */
export function createDatabase(name = NAME): Database {
  let connecting: Promise<IDBPDatabase<Tables>> | undefined;
  let isUpgraded = false;
  /** Rejects the work under way. A transaction that was told to commit is not aborted when its connection closes. */
  const pending = new Set<(error: Error) => void>();
  const events = {
    onUpgraded: (): void => void (isUpgraded = true),
    onTerminated(): void {
      for (const reject of pending) reject(new DOMException("The browser closed Winnow's storage.", "AbortError"));
    },
  };

  async function attempt<T>(work: (db: IDBPDatabase<Tables>) => Promise<T>, mayRetry: boolean): Promise<T> {
    if (isUpgraded) throw new Error(UPGRADED);
    const connection = (connecting ??= connect(name, events));
    let db: IDBPDatabase<Tables> | undefined;
    try {
      const opened = (db = await connection);
      return await new Promise<T>((resolve, reject) => {
        const working = work(opened);
        pending.add(reject);
        void working.then(resolve, reject).finally(() => pending.delete(reject));
      });
    } catch (error) {
      const isClosed = error instanceof DOMException && CLOSING_ERRORS.includes(error.name);
      if (connecting === connection && (!db || isClosed)) {
        connecting = undefined;
        db?.close();
      }
      if (isOutOfSpace(error)) throw new DOMException(FULL, "QuotaExceededError");
      if (isClosed && mayRetry) return attempt(work, false);
      throw error;
    }
  }
  return (work) => attempt(work, true);
}

/** Makes the requests in one transaction, and resolves once it is committed. */
export function write<const Names extends StoreNames<Tables>[]>(
  database: Database,
  tables: Names,
  request: (transaction: IDBPTransaction<Tables, Names, "readwrite">) => readonly Promise<unknown>[],
): Promise<void> {
  return database(async (db) => {
    const transaction = db.transaction(tables, "readwrite");
    const [, ended] = await Promise.allSettled([Promise.all(request(transaction)), transaction.done]);
    // The transaction's own error, since its requests would only report an AbortError.
    if (ended.status === "rejected") throw ended.reason;
  });
}

/** For `catch`: null in place of a value that the browser cannot read. It keeps each large value in a file of its own. */
export function ifUnreadable(error: unknown): null {
  if (error instanceof Error && (error.name === "NotReadableError" || /^Failed to read large/.test(error.message)))
    return null;
  throw error;
}

async function connect(
  name: string,
  { onUpgraded, onTerminated }: Record<"onUpgraded" | "onTerminated", () => void>,
): Promise<IDBPDatabase<Tables>> {
  let failure: unknown;
  // An upgrade transaction can await only database requests, so the migration is imported first, and only if needed.
  const isOld = (await listDatabases()).some((database) => database.name === name && database.version === 1);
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
      if (wanted !== null) onUpgraded();
      (target as IDBDatabase).close();
    },
    terminated: onTerminated,
  });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const overdue = new Promise<never>((_, reject) => (timer = setTimeout(reject, OPEN_TIMEOUT_MS, new Error(BLOCKED))));
  try {
    return await Promise.race([opening, overdue]);
  } catch (error) {
    throw error instanceof Error && error.name === "VersionError" ? new Error(NEWER) : (failure ?? error);
  } finally {
    clearTimeout(timer);
  }
}

/** Asks until there is an answer. Chromium drops a request that arrives while it is closing the site's storage. */
function listDatabases(): Promise<IDBDatabaseInfo[]> {
  let timer: ReturnType<typeof setInterval> | undefined;
  return new Promise<IDBDatabaseInfo[]>((resolve, reject) => {
    const ask = (): void => void indexedDB.databases().then(resolve, reject);
    ask();
    timer = setInterval(ask, ASK_AGAIN_MS);
  }).finally(() => clearInterval(timer));
}
