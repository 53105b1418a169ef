/** Pauses a run between two replies, with its model loaded. */
export class PauseController {
  #pause: { resumed: Promise<void>; resume: () => void } | null = null;

  pause(): void {
    let resume = (): void => undefined;
    const resumed = new Promise<void>((resolve) => (resume = resolve));
    this.#pause ??= { resumed, resume };
  }

  resume(): void {
    this.#pause?.resume();
    this.#pause = null;
  }

  /** Resolves when the pause ends. Null unless the run is paused. */
  get resumed(): Promise<void> | null {
    return this.#pause?.resumed ?? null;
  }
}
