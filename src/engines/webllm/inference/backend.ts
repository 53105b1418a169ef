/** One sequence on the GPU, in terms of token ids. Calls must not overlap. */
export interface Backend {
  /** The most tokens that one pass can take. */
  readonly maxChunk: number;
  /** False where the model's state cannot forget its last tokens. */
  readonly canRewind: boolean;
  clear(): void;
  /** Forgets the last `count` tokens. */
  pop(count: number): void;
  /** Computes tokens in one pass and waits for the GPU. */
  append(ids: Int32Array): Promise<void>;
  /** The same, returning the raw logits that follow the last token. */
  appendAndRead(ids: Int32Array): Promise<Float32Array>;
}

/** Tokens to a page of the KV cache. A fork shares its parent's full pages, and copies the last if it is part full. */
export const PAGE_SIZE = 16;

/** What one sequence adds in a pass. */
export interface Piece {
  sequence: number;
  ids: Int32Array;
  /** Logits are wanted after each of this many of its last tokens. */
  reads: number;
}

/** Several sequences on the GPU. `Backend`'s is number 0. Calls must not overlap. */
export interface BatchBackend {
  readonly maxChunk: number;
  /** The most pieces, and the most reads, in one pass. */
  readonly maxBatch: number;
  /** Pages in the cache. It also bounds the pages of a pass's sequences, counting shared ones once for each. */
  readonly pages: number;
  /** Leaves only sequence 0, with no tokens. */
  clear(): void;
  /** Starts `child` as the first `length` tokens of `parent`. */
  fork(parent: number, child: number, length: number): void;
  trim(sequence: number, count: number): void;
  remove(sequence: number): void;
  /** Submits one pass before it returns. Gives the raw logits of every read, in order. */
  forward(pieces: readonly Piece[]): Promise<Float32Array[]>;
}
