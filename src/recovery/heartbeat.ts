/** What a run's worker says of itself when it is asked. */
export interface Beat {
  /** Goes up with every step of a model's work. Null while the run may wait for any length of time. */
  step: number | null;
  /** Whether one step may take minutes. */
  slow: boolean;
  /** The most tokens in one GPU pass so far. */
  largestPass: number;
}

/** Counts the steps of a model on the GPU. Downloads and servers have time limits of their own. */
export class Pulse {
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
