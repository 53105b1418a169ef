// Web Locks, which keep two tabs from using the GPU or writing to one run at once. A dead tab or worker holds none.
import { InputError } from "../core/errors.ts";

const RUN_PREFIX = "winnow-run-";
/** A worker that has just been terminated can keep its locks for two seconds. */
const TIMEOUT_MS = 3000;

/** A page that is not secure has no locks, and runs nothing. */
const locks = (): LockManager | undefined => (navigator as Partial<Navigator>).locks;

/** For loading a model. Holding a lock also keeps a background tab from being frozen. */
export function withGpuLock<T>(use: () => Promise<T>): Promise<T> {
  const ifTaken = new Error("A run is under way in another tab. Stop it, or wait for it to finish.");
  return withLock("winnow-gpu", use, ifTaken);
}

/** For writing to a run, or deleting it. */
export function withRunLock<T>(id: string, use: () => Promise<T>): Promise<T> {
  return withLock(RUN_PREFIX + id, use, new InputError("That run is under way in another tab. Stop it there first."));
}

/** The ids of the runs that are under way in any tab. */
export async function runsUnderWay(): Promise<string[]> {
  const { held = [] } = (await locks()?.query()) ?? {};
  return held.flatMap(({ name }) => (name?.startsWith(RUN_PREFIX) ? name.slice(RUN_PREFIX.length) : []));
}

/** Takes a new lock that is released only when this worker dies, and returns its name. Null where there are no locks. */
export function takeLifetimeLock(): Promise<string | null> {
  const manager = locks();
  if (!manager) return Promise.resolve(null);
  return new Promise((resolve) => {
    const name = `winnow-worker-${crypto.randomUUID()}`;
    manager.request(name, () => new Promise(() => resolve(name))).catch(() => resolve(null));
  });
}

async function withLock<T>(name: string, use: () => Promise<T>, ifTaken: Error): Promise<T> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    return await (locks()?.request(name, { signal }, use) ?? use());
  } catch (error) {
    throw error === signal.reason ? ifTaken : error;
  }
}
