// What a scheduler is given to compute, and the interface of the serial and batch schedulers.
import type { Work } from "../../../core/model.ts";

/** Tokens to compute, and the positions near their end at which logits are wanted. */
export interface Walk {
  ids: Int32Array;
  /** Logits are wanted after this many tokens, and after each later one. */
  readFrom: number;
  /** The length that the sequence can reach, including generated tokens. */
  most: number;
  /** Receives the logits that follow `length` tokens. May be called while the GPU runs the next pass. */
  read?(logits: Float32Array, length: number): void;
  /** Receives the logits that follow the last token. Returns a token to append, or undefined to finish. */
  next?(logits: Float32Array): number | undefined;
}

/** A request in token ids. */
export interface Job {
  /** The prompt. */
  ids: Int32Array;
  walks: Walk[];
  /** Updated by the scheduler. A shared prefix is charged to the first request that needs it. */
  work: Work;
  /** Set if a sequence took several passes on a GPU where that gives wrong logits. */
  unreliable?: true;
}

/** Decides which tokens go to the GPU when. */
export interface Scheduler {
  /** Yields each request once its sequences are done. Requests that share a prefix should be adjacent. */
  run<Each extends Job>(jobs: Iterable<Each>, signal?: AbortSignal): AsyncIterable<Each>;
  /** Empties the KV cache. */
  forget(): void;
}
