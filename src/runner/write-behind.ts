/** Writes values in the background. Values that arrive during a write are batched into the next write. */
export class WriteBehind<T> {
  readonly #write: (values: T[]) => Promise<void>;
  readonly #waiting: T[] = [];
  #writing: Promise<void> = Promise.resolve();
  #failure: { error: unknown } | null = null;

  constructor(write: (values: T[]) => Promise<void>) {
    this.#write = write;
  }

  add(value: T): void {
    if (this.#waiting.push(value) > 1) return;
    this.#writing = this.#writing
      .then(() => this.#write(this.#waiting.splice(0)))
      .catch((error: unknown) => void (this.#failure ??= { error }));
  }

  /** Resolves once everything added is stored, and rejects if any write has failed. */
  async flush(): Promise<void> {
    await this.#writing;
    if (this.#failure) throw this.#failure.error;
  }
}
