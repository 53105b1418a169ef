import { sum, times } from "../../src/core/lists.ts";
import { type Backend, type BatchBackend, PAGE_SIZE, type Piece } from "../../src/engines/webllm/inference/backend.ts";

export interface Limits {
  maxChunk: number;
  maxBatch: number;
  pages: number;
}

interface SequenceState {
  ids: number[];
  pages: { users: number }[];
}

/** A fake GPU backend that computes nothing. It shares pages as TVM does, and throws wherever TVM would abort. */
export class CountingBackend implements Backend, BatchBackend {
  readonly canRewind = true;
  readonly maxChunk: number;
  readonly maxBatch: number;
  readonly pages: number;
  peakPages = 0;
  readonly #logitsAfter: (ids: readonly number[]) => Float32Array;
  readonly #sequences = new Map<number, SequenceState>();
  #usedPages = 0;

  constructor({ maxChunk, maxBatch, pages }: Limits, logitsAfter: (ids: readonly number[]) => Float32Array) {
    this.maxChunk = maxChunk;
    this.maxBatch = maxBatch;
    this.pages = pages;
    this.#logitsAfter = logitsAfter;
    this.clear();
  }

  clear(): void {
    this.#sequences.clear();
    this.#sequences.set(0, { ids: [], pages: [] });
    this.#usedPages = 0;
  }

  fork(parent: number, child: number, length: number): void {
    const { ids, pages } = this.#stateOf(parent);
    if (this.#sequences.has(child) || length > ids.length) throw new Error(`Sequence ${child} cannot be forked there.`);
    const state = { ids: ids.slice(0, length), pages: pages.slice(0, Math.floor(length / PAGE_SIZE)) };
    for (const page of state.pages) page.users++;
    this.#sequences.set(child, state);
    this.#resizePages(state);
  }

  trim(sequenceId: number, count: number): void {
    const state = this.#stateOf(sequenceId);
    state.ids.length -= count;
    this.#resizePages(state);
  }

  remove(sequenceId: number): void {
    this.trim(sequenceId, this.#stateOf(sequenceId).ids.length);
    this.#sequences.delete(sequenceId);
  }

  async forward(pieces: readonly Piece[]): Promise<Float32Array[]> {
    const rows = pieces.flatMap(({ sequenceId, ids, reads }) => {
      const state = this.#stateOf(sequenceId);
      const end = state.ids.push(...ids);
      this.#resizePages(state);
      return times(reads, (read) => this.#logitsAfter(state.ids.slice(0, end - reads + read + 1)));
    });
    const isValid =
      new Set(pieces.map(({ sequenceId }) => sequenceId)).size === Math.max(1, pieces.length) &&
      pieces.every(({ ids, reads }) => ids.length >= Math.max(1, reads)) &&
      Math.max(pieces.length, rows.length) <= this.maxBatch &&
      sum(pieces.map(({ ids }) => ids.length)) <= this.maxChunk &&
      sum(pieces.map(({ sequenceId }) => this.#stateOf(sequenceId).pages.length)) <= this.pages;
    if (!isValid) throw new Error("This pass would abort the runtime.");
    await nextTask();
    return rows;
  }

  pop(count: number): void {
    this.trim(0, count);
  }

  async append(ids: Int32Array): Promise<void> {
    await this.forward([{ sequenceId: 0, ids, reads: 0 }]);
  }

  async appendAndRead(ids: Int32Array): Promise<Float32Array> {
    await this.append(ids);
    return this.#logitsAfter(this.#stateOf(0).ids);
  }

  #stateOf(sequenceId: number): SequenceState {
    const state = this.#sequences.get(sequenceId);
    if (!state) throw new Error(`There is no sequence ${sequenceId}.`);
    return state;
  }

  #resizePages({ ids, pages }: SequenceState): void {
    const needed = Math.ceil(ids.length / PAGE_SIZE);
    for (const page of pages.splice(needed)) if (--page.users === 0) this.#usedPages--;
    for (; pages.length < needed; this.#usedPages++) pages.push({ users: 1 });
    if (this.#usedPages > this.pages) throw new Error("The KV cache is full.");
    this.peakPages = Math.max(this.peakPages, this.#usedPages);
  }
}

/** A real pass ends in a later task, which lets storage work proceed. A timer would be clamped to 4 ms. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
  });
}
