import type { Beat } from "./heartbeat.ts";

const TICK_MS = 1000;
/** A longer gap between ticks means that the machine slept or the tab was held back, and the worker with it. */
const LONGEST_TICK_MS = 5000;
/** For one step. Loading, or a pass on a software GPU, is slow. */
const PATIENCE_MS = { usual: 120_000, slow: 600_000 };
/** Once it is told to stop, no more than the calls in flight are lost by ending it. */
const STOPPING_MS = 5000;

/** Notices a worker that no longer answers, or whose model has been at one step for too long. */
export class Watchdog {
  /** Resolves with the seconds that it stood still. */
  readonly hung: Promise<number>;
  #timer: ReturnType<typeof setInterval> | undefined;
  #beat: Beat = { step: null, slow: false, largestPass: 0 };
  #stillMs = 0;
  #hurried = false;

  constructor(pulse: () => Promise<Beat>) {
    let before = Date.now();
    let asking = false;
    this.hung = new Promise((resolve) => {
      this.#timer = setInterval(() => {
        this.#stillMs += Math.min(Math.max(Date.now() - before, 0), LONGEST_TICK_MS);
        before = Date.now();
        if (this.#stillMs > this.#patience) resolve(this.#stillMs / 1000);
        if (asking) return;
        asking = true;
        void pulse().then((beat) => {
          asking = false;
          if (!this.#hurried && (beat.step === null || beat.step !== this.#beat.step)) this.#stillMs = 0;
          this.#beat = beat;
        });
      }, TICK_MS);
    });
  }

  get largestPass(): number {
    return this.#beat.largestPass;
  }

  /** Gives the worker a few more seconds, whatever it does. */
  hurry(): void {
    if (!this.#hurried) this.#stillMs = 0;
    this.#hurried = true;
  }

  end(): void {
    clearInterval(this.#timer);
  }

  get #patience(): number {
    return this.#hurried ? STOPPING_MS : PATIENCE_MS[this.#beat.slow ? "slow" : "usual"];
  }
}
