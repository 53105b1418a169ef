import type { Work } from "../../../core/model.ts";

/** A row of tokens to compute, with the logits that are wanted along its end. */
export interface Walk {
  ids: Int32Array;
  /** Logits are wanted after this many tokens, and after each later one. */
  readFrom: number;
  /** The most tokens that it can come to hold. */
  most: number;
  /** Takes the logits that follow `length` tokens. It may be called while the GPU is at the next pass. */
  read?(logits: Float32Array, length: number): void;
  /** Takes the logits that follow its last token, and gives the token to go on with, if any. */
  next?(logits: Float32Array): number | undefined;
}

/** A request in token ids. */
export interface Job {
  /** Its prompt. */
  ids: Int32Array;
  walks: Walk[];
  /** Added to as it is computed. What several jobs share is charged to the first that needed it. */
  work: Work;
  /** Set if anything was computed in pieces on a GPU that gets that wrong. */
  unreliable?: true;
}

/** Decides which tokens go to the GPU when. */
export interface Scheduler {
  /** Gives each job back once its walks have ended. Jobs come with shared prefixes side by side. */
  run<Each extends Job>(jobs: Iterable<Each>, signal?: AbortSignal): AsyncIterable<Each>;
  /** Empties the KV cache. */
  forget(): void;
}
