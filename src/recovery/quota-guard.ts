export const STORAGE_IS_FULL = "The browser's storage for Winnow is full.";

type Write = () => Promise<void>;

/** Gets a run's writes stored when storage is full: the answer cache gives way, and then the user is asked. */
export class Space {
  readonly #giveWay: () => Promise<boolean>;
  readonly #askUser: () => Promise<void>;
  /** In the order in which they are to be made. */
  readonly #backlog = new Set<Write>();

  /** `giveWay` says whether it freed anything. `askUser` resolves to try again, or rejects to give up. */
  constructor(giveWay: () => Promise<boolean>, askUser: () => Promise<void>) {
    this.#giveWay = giveWay;
    this.#askUser = askUser;
  }

  get isFull(): boolean {
    return this.#backlog.size > 0;
  }

  /** A write that does not fit is held until `catchUp`. */
  async write(write: Write): Promise<void> {
    if (this.isFull || !(await this.#attempt(write))) this.#backlog.add(write);
  }

  /** Resolves once every write that was held is stored. */
  async catchUp(): Promise<void> {
    for (const write of this.#backlog) {
      await this.insist(write);
      this.#backlog.delete(write);
    }
  }

  /** For work that the run cannot go on without. It is done again from its start until it fits. */
  async insist<T>(work: () => Promise<T>): Promise<T> {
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
        if (!isOutOfSpace(error)) throw error;
      }
      // On a disk with no room at all, even deleting can fail.
      if (!(await this.#giveWay().catch(() => false))) return null;
    }
  }
}

export function isOutOfSpace(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // Chromium reports some writes to a full disk under other names.
  return (
    error.name === "QuotaExceededError" || /\bFILE_ERROR_NO_SPACE\b/.test(error.message) || isOutOfSpace(error.cause)
  );
}

/** Without this, a browser that is short of disk space may delete runs and models. Some ask the user; some just decide. */
export function askToPersist(): void {
  void (navigator as Partial<Navigator>).storage?.persist().catch(() => undefined);
}
