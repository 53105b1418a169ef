// Web Locks: what one tab is doing, no other may. A dead tab or worker holds none.
import { InputError } from "../core/errors.ts";

const RUN = "winnow-run-";
/** A worker that has just been ended can keep its locks for two seconds. */
const PATIENCE_MS = 3000;

/** A page that is not secure has none, and runs nothing. */
const locks = (): LockManager | undefined => (navigator as Partial<Navigator>).locks;

/** For loading a model. Holding a lock also keeps a background tab from being frozen. */
export function withGpu<T>(use: () => Promise<T>): Promise<T> {
  return holding("winnow-gpu", use, new Error("A run is under way in another tab. Stop it, or wait for it to finish."));
}

/** For writing to a run, or deleting it. */
export function withRun<T>(id: string, use: () => Promise<T>): Promise<T> {
  return holding(RUN + id, use, new InputError("That run is under way in another tab. Stop it there first."));
}

/** Their ids, whichever tab they are in. */
export async function runsUnderWay(): Promise<string[]> {
  const { held = [] } = (await locks()?.query()) ?? {};
  return held.flatMap(({ name }) => (name?.startsWith(RUN) ? name.slice(RUN.length) : []));
}

/** Takes a new lock, never to let it go, and returns its name. */
export function holdForLife(): Promise<string | null> {
  const manager = locks();
  if (!manager) return Promise.resolve(null);
  return new Promise((resolve) => {
    const name = `winnow-worker-${crypto.randomUUID()}`;
    manager.request(name, () => new Promise(() => resolve(name))).catch(() => resolve(null));
  });
}

async function holding<T>(name: string, use: () => Promise<T>, refusal: Error): Promise<T> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    return await (locks()?.request(name, { signal }, use) ?? use());
  } catch (error) {
    throw error === signal.reason ? refusal : error;
  }
}
