/** Holds a run between two replies, with its model loaded. */
export class Gate {
  #closed: { opened: Promise<void>; open: () => void } | null = null;

  close(): void {
    let open = (): void => undefined;
    const opened = new Promise<void>((resolve) => (open = resolve));
    this.#closed ??= { opened, open };
  }

  open(): void {
    this.#closed?.open();
    this.#closed = null;
  }

  /** Null while it is open. */
  get waiting(): Promise<void> | null {
    return this.#closed?.opened ?? null;
  }
}
