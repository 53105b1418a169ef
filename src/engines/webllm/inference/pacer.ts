import { ChunkSizer } from "./chunk-sizer.ts";

export interface PaceOptions {
  softwareGpu?: boolean;
  /** A cap on the tokens in one pass, for a GPU that has been lost at larger ones. */
  largestChunk?: number;
  /** Called as each pass starts. */
  onPass?: (tokens: number) => void;
}

/** Times every pass, and so knows how large the next may be. */
export class Pacer {
  /** The most tokens that a pass may ever have. */
  readonly maxChunk: number;
  readonly #sizer: ChunkSizer;
  readonly #onPass: PaceOptions["onPass"];

  constructor(maxChunk: number, { softwareGpu, largestChunk = Infinity, onPass }: PaceOptions = {}) {
    this.maxChunk = Math.min(maxChunk, largestChunk);
    this.#sizer = new ChunkSizer(this.maxChunk, softwareGpu);
    this.#onPass = onPass;
  }

  get size(): number {
    return this.#sizer.size;
  }

  async time<T>(tokens: number, pass: () => Promise<T>): Promise<{ result: T; seconds: number }> {
    this.#onPass?.(tokens);
    const began = performance.now();
    const result = await pass();
    const seconds = (performance.now() - began) / 1000;
    this.#sizer.record(tokens, seconds);
    return { result, seconds };
  }
}
