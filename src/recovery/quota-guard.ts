import { isOutOfSpace, StorageClearedError } from "../io/out-of-space.ts";

type Write = () => Promise<void>;

/** Retries a run's writes when storage is full: first after evicting cached answers, then after asking the user. */
export class QuotaGuard {
  readonly #evict: () => Promise<boolean>;
  readonly #askUser: () => Promise<void>;
  /** Writes that did not fit, oldest first. */
  readonly #backlog = new Set<Write>();

  /** `evict` says whether it freed anything. `askUser` resolves to try again, or rejects to give up. */
  constructor(evict: () => Promise<boolean>, askUser: () => Promise<void>) {
    this.#evict = evict;
    this.#askUser = askUser;
  }

  get isFull(): boolean {
    return this.#backlog.size > 0;
  }

  /** A write that does not fit is queued until `flush`. */
  async write(write: Write): Promise<void> {
    if (this.isFull || !(await this.#attempt(write))) this.#backlog.add(write);
  }

  /** Resolves once every queued write is stored. */
  async flush(): Promise<void> {
    for (const write of this.#backlog) {
      await this.retry(write);
      this.#backlog.delete(write);
    }
  }

  /** For work that the run cannot continue without. The work is repeated from its start until it fits. */
  async retry<T>(work: () => Promise<T>): Promise<T> {
    for (;;) {
      const done = await this.#attempt(work);
      if (done) return done.value;
      await this.#askUser();
    }
  }

  async #attempt<T>(work: () => Promise<T>): Promise<{ value: T } | null> {
    for (;;) {
      try {
        return { value: await work() };
      } catch (error) {
        if (error instanceof StorageClearedError) return null;
        if (!isOutOfSpace(error)) throw error;
      }
      // On a disk with no space at all, even deleting can fail.
      if (!(await this.#evict().catch(() => false))) return null;
    }
  }
}

/** Asks the browser not to delete runs and models when the disk is nearly full. Some browsers ask the user. */
export function requestPersistence(): void {
  void (navigator as Partial<Navigator>).storage?.persist().catch(() => undefined);
}
