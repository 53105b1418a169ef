// What a scheduler is given to compute, and the interface of the serial and batch schedulers.
import type { Work } from "../../../core/model.ts";

/** Tokens to compute, and the positions near their end at which logits are wanted. */
export interface TokenSequence {
  ids: Int32Array;
  /** Logits are wanted after this many tokens, and after each later one. */
  readFrom: number;
  /** The length that the sequence can reach, including generated tokens. */
  maxLength: number;
  /** Receives the logits that follow `length` tokens. May be called while the GPU runs the next pass. */
  read?(logits: Float32Array, length: number): void;
  /** Receives the logits that follow the last token. Returns a token to append, or undefined to finish. */
  next?(logits: Float32Array): number | undefined;
}

/** A request in token ids. */
export interface ScheduledRequest {
  /** The prompt. */
  ids: Int32Array;
  sequences: TokenSequence[];
  /** Updated by the scheduler. A shared prefix is charged to the first request that needs it. */
  work: Work;
  /** Set if a sequence took several passes on a GPU where that gives wrong logits. */
  unreliable?: true;
}

/** Decides which tokens go to the GPU when. */
export interface Scheduler {
  /** Yields each request once its sequences are done. Requests that share a prefix should be adjacent. */
  run<R extends ScheduledRequest>(requests: Iterable<R>, signal?: AbortSignal): AsyncIterable<R>;
  /** Empties the KV cache. */
  forget(): void;
}
