import type { Beat } from "./heartbeat.ts";

const TICK_MS = 1000;
/** A longer gap between ticks means that the machine slept or the browser throttled the tab and its worker. */
const LONGEST_TICK_MS = 5000;
/** Loading, or a pass on a software GPU, counts as slow. */
const STEP_TIMEOUT_MS = { usual: 120_000, slow: 600_000 };
/** Terminating a worker that has been told to stop loses only the calls in flight. */
const STOP_TIMEOUT_MS = 5000;

/** Notices a worker that no longer answers, or whose model has been at one step for too long. */
export class Watchdog {
  /** Resolves with the seconds for which the worker made no progress. */
  readonly hung: Promise<number>;
  #timer: ReturnType<typeof setInterval> | undefined;
  #beat: Beat = { step: null, slow: false, largestPass: 0 };
  #stalledMs = 0;
  #isStopping = false;

  constructor(heartbeat: () => Promise<Beat>) {
    let before = Date.now();
    let asking = false;
    this.hung = new Promise((resolve) => {
      this.#timer = setInterval(() => {
        this.#stalledMs += Math.min(Math.max(Date.now() - before, 0), LONGEST_TICK_MS);
        before = Date.now();
        if (this.#stalledMs > this.#timeoutMs) resolve(this.#stalledMs / 1000);
        if (asking) return;
        asking = true;
        void heartbeat().then((beat) => {
          asking = false;
          if (!this.#isStopping && (beat.step === null || beat.step !== this.#beat.step)) this.#stalledMs = 0;
          this.#beat = beat;
        });
      }, TICK_MS);
    });
  }

  get largestPass(): number {
    return this.#beat.largestPass;
  }

  /** Gives the worker a few more seconds, whether or not it makes progress. */
  expectStop(): void {
    if (!this.#isStopping) this.#stalledMs = 0;
    this.#isStopping = true;
  }

  dispose(): void {
    clearInterval(this.#timer);
  }

  get #timeoutMs(): number {
    return this.#isStopping ? STOP_TIMEOUT_MS : STEP_TIMEOUT_MS[this.#beat.slow ? "slow" : "usual"];
  }
}
