import { sum, times } from "../../src/core/lists.ts";
import { type Backend, type BatchBackend, PAGE_SIZE, type Piece } from "../../src/engines/webllm/inference/backend.ts";

export interface Limits {
  maxChunk: number;
  maxBatch: number;
  pages: number;
}

interface Held {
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
  readonly #sequences = new Map<number, Held>();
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
    const { ids, pages } = this.#held(parent);
    if (this.#sequences.has(child) || length > ids.length) throw new Error(`Sequence ${child} cannot be forked there.`);
    const held = { ids: ids.slice(0, length), pages: pages.slice(0, Math.floor(length / PAGE_SIZE)) };
    for (const page of held.pages) page.users++;
    this.#sequences.set(child, held);
    this.#fit(held);
  }

  trim(sequence: number, count: number): void {
    const held = this.#held(sequence);
    held.ids.length -= count;
    this.#fit(held);
  }

  remove(sequence: number): void {
    this.trim(sequence, this.#held(sequence).ids.length);
    this.#sequences.delete(sequence);
  }

  async forward(pieces: readonly Piece[]): Promise<Float32Array[]> {
    const rows = pieces.flatMap(({ sequence, ids, reads }) => {
      const held = this.#held(sequence);
      const end = held.ids.push(...ids);
      this.#fit(held);
      return times(reads, (read) => this.#logitsAfter(held.ids.slice(0, end - reads + read + 1)));
    });
    const isSound =
      new Set(pieces.map(({ sequence }) => sequence)).size === Math.max(1, pieces.length) &&
      pieces.every(({ ids, reads }) => ids.length >= Math.max(1, reads)) &&
      Math.max(pieces.length, rows.length) <= this.maxBatch &&
      sum(pieces.map(({ ids }) => ids.length)) <= this.maxChunk &&
      sum(pieces.map(({ sequence }) => this.#held(sequence).pages.length)) <= this.pages;
    if (!isSound) throw new Error("This pass would abort the runtime.");
    await nextTask();
    return rows;
  }

  pop(count: number): void {
    this.trim(0, count);
  }

  async append(ids: Int32Array): Promise<void> {
    await this.forward([{ sequence: 0, ids, reads: 0 }]);
  }

  async appendAndRead(ids: Int32Array): Promise<Float32Array> {
    await this.append(ids);
    return this.#logitsAfter(this.#held(0).ids);
  }

  #held(sequence: number): Held {
    const held = this.#sequences.get(sequence);
    if (!held) throw new Error(`There is no sequence ${sequence}.`);
    return held;
  }

  #fit({ ids, pages }: Held): void {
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
