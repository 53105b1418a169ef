/** What a run's worker tells the watchdog. */
export interface Beat {
  /** Goes up with every step of a model's work. Null while the run may wait for any length of time. */
  step: number | null;
  /** Whether one step may take minutes. */
  slow: boolean;
  /** The most tokens in one GPU pass so far. */
  largestPass: number;
}

/** Counts a model's steps on the GPU, so that a hang can be noticed. Downloads and servers have their own timeouts. */
export class Heartbeat {
  #step = 0;
  #pace: "idle" | "usual" | "slow" = "idle";
  #largestPass = 0;

  beat(pace = this.#pace, tokens = 0): void {
    this.#step++;
    this.#pace = pace;
    this.#largestPass = Math.max(this.#largestPass, tokens);
  }

  read(paused: boolean): Beat {
    const step = paused || this.#pace === "idle" ? null : this.#step;
    return { step, slow: this.#pace === "slow", largestPass: this.#largestPass };
  }
}
