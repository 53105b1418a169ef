import { FIRST_CHUNK, type LoadOptions } from "../../engine.ts";

/** WebLLM's kernels pad a pass to a multiple of this many tokens. */
const STEP = 32;
/** Longer passes freeze the screen and risk triggering the driver's watchdog. */
const TARGET_SECONDS = 0.5;
/** A pass should take at least this many times its fixed cost, even where that exceeds the target. */
const MIN_PASS_TO_FIXED = 10;
/** On a real GPU a pass must still stay well under the watchdog's limit, which on Windows is two seconds. */
const HARDWARE_LIMIT_SECONDS = 1;
/** Weight of the newest measurement. */
const SMOOTHING = 0.3;

export interface ChunkOptions extends Pick<LoadOptions, "largestChunk" | "onPass"> {
  softwareGpu?: boolean;
}

/** Times every GPU pass, and from those times decides how many tokens go into the next. */
export class ChunkSizer {
  /** The most tokens that a pass may ever have. */
  readonly maxChunk: number;
  readonly #limitSeconds: number;
  readonly #onPass: ChunkOptions["onPass"];
  #size: number;
  /** The quickest pass so far, which is an upper bound on the fixed cost of a pass. */
  #fixedSeconds = Infinity;
  #secondsPerToken: number | null = null;

  constructor(maxChunk: number, { softwareGpu, largestChunk = Infinity, onPass }: ChunkOptions = {}) {
    this.maxChunk = Math.min(maxChunk, largestChunk);
    this.#limitSeconds = softwareGpu ? Infinity : HARDWARE_LIMIT_SECONDS;
    this.#onPass = onPass;
    this.#size = Math.min(FIRST_CHUNK, this.maxChunk);
  }

  get size(): number {
    return this.#size;
  }

  async time<T>(tokens: number, pass: () => Promise<T>): Promise<{ result: T; seconds: number }> {
    this.#onPass?.(tokens);
    const began = performance.now();
    const result = await pass();
    const seconds = (performance.now() - began) / 1000;
    this.record(tokens, seconds);
    return { result, seconds };
  }

  record(tokens: number, seconds: number): void {
    // Until a one-token pass has been timed, the quickest pass says little about fixed costs.
    if (tokens === 1 || this.#fixedSeconds < Infinity) this.#fixedSeconds = Math.min(this.#fixedSeconds, seconds);
    if (tokens < STEP) return;

    const measured = seconds / tokens;
    const before = this.#secondsPerToken ?? measured;
    this.#secondsPerToken = before + SMOOTHING * (measured - before);

    const floorSeconds = this.#fixedSeconds < Infinity ? MIN_PASS_TO_FIXED * this.#fixedSeconds : 0;
    const ideal = Math.min(this.#limitSeconds, Math.max(TARGET_SECONDS, floorSeconds)) / this.#secondsPerToken;
    // The size at most doubles, so it is tried only after a pass of half that size has worked.
    const limit = Math.min(this.maxChunk, Math.max(this.#size, 2 * tokens));
    this.#size = Math.min(limit, Math.max(STEP, Math.floor(ideal / STEP) * STEP));
  }
}
