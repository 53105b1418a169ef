// What the schedulers need of the GPU runtime.
/** One sequence on the GPU, in terms of token ids. Calls must not overlap. */
export interface Backend {
  /** The most tokens that one pass can take. */
  readonly maxChunk: number;
  /** False if the model's state cannot drop its last tokens, as in a recurrent model. */
  readonly canRewind: boolean;
  clear(): void;
  /** Removes the last `count` tokens from the KV cache. */
  pop(count: number): void;
  /** Computes tokens in one pass and waits for the GPU. */
  append(ids: Int32Array): Promise<void>;
  /** Like `append`, and returns the raw logits that follow the last token. */
  appendAndRead(ids: Int32Array): Promise<Float32Array>;
}

/** Tokens per page of the KV cache. A fork shares its parent's full pages, and copies a partly full last page. */
export const PAGE_SIZE = 16;

/** The tokens that one pass appends to one sequence. */
export interface Piece {
  sequenceId: number;
  ids: Int32Array;
  /** Logits are returned for this many of the last tokens of `ids`. */
  reads: number;
}

/** Several sequences on the GPU. Sequence 0 is the one that `Backend` uses. Calls must not overlap. */
export interface BatchBackend {
  readonly maxChunk: number;
  /** The most pieces, and the most reads, in one pass. */
  readonly maxBatch: number;
  /**
   * Pages in the KV cache. Also the limit on the total pages of a pass's sequences, where a shared page counts once per
   * sequence.
   */
  readonly pages: number;
  /** Leaves only sequence 0, with no tokens. */
  clear(): void;
  /** Starts `child` as the first `length` tokens of `parent`. */
  fork(parent: number, child: number, length: number): void;
  trim(sequenceId: number, count: number): void;
  remove(sequenceId: number): void;
  /** Submits one pass synchronously. Resolves to the raw logits of every read, in order. */
  forward(pieces: readonly Piece[]): Promise<Float32Array[]>;
}
