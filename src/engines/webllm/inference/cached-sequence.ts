import type { Work } from "../../../core/model.ts";
import { commonPrefixLength } from "../../../core/token-ids.ts";
import type { Backend } from "./backend.ts";
import { ChunkSizer } from "./chunk-sizer.ts";
import { checkLogits } from "./logits.ts";

export interface ComputeOptions {
  /** Keep the cached tokens that are a prefix of the prompt. */
  reuse: boolean;
  /** Tokens per pass. Default: chosen by measured time. */
  chunk?: number;
  signal?: AbortSignal;
}

/** Tracks the tokens of a single sequence in the KV cache, and computes only the uncached part of a prompt. */
export class CachedSequence {
  readonly maxChunk: number;
  readonly canRewind: boolean;
  readonly #backend: Backend;
  readonly #sizer: ChunkSizer;
  #cached: Int32Array = new Int32Array();

  constructor(backend: Backend, sizer = new ChunkSizer(backend.maxChunk)) {
    this.maxChunk = sizer.maxChunk;
    this.canRewind = backend.canRewind;
    this.#backend = backend;
    this.#sizer = sizer;
  }

  get cached(): Int32Array {
    return this.#cached;
  }

  /** The logits that follow `ids`. */
  async compute(
    ids: Int32Array,
    { reuse, chunk, signal }: ComputeOptions,
  ): Promise<{ logits: Float32Array; work: Work }> {
    // The last token is always computed: logits are not cached.
    this.#rewindTo(reuse ? commonPrefixLength(this.#cached, ids.subarray(0, -1)) : 0);
    const work = { computedTokens: 0, passes: 0, seconds: 0 };

    for (;;) {
      signal?.throwIfAborted();
      const start = this.#cached.length;
      const piece = ids.subarray(start, start + (chunk ?? this.#sizer.size));
      const isLast = start + piece.length === ids.length;

      const { result: logits, seconds } = await this.#sizer.time<Float32Array | null>(piece.length, () =>
        isLast ? this.#backend.appendAndRead(piece) : this.#backend.append(piece).then(() => null),
      );
      this.#cached = ids.subarray(0, start + piece.length);
      work.computedTokens += piece.length;
      work.passes += 1;
      work.seconds += seconds;
      if (logits) return { logits: checkLogits(logits), work };
    }
  }

  forget(): void {
    this.#rewindTo(0);
  }

  #rewindTo(length: number): void {
    if (length === 0) this.#backend.clear();
    else if (length < this.#cached.length) this.#backend.pop(this.#cached.length - length);
    this.#cached = this.#cached.subarray(0, length);
  }
}
