import { InputError } from "../core/errors.ts";

/** Reads exact numbers of bytes from a stream, regardless of its chunk sizes. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  readonly #name: string;
  #unread: Uint8Array = new Uint8Array();

  /** `name` appears in error messages. */
  constructor(chunks: AsyncIterable<Uint8Array>, name: string) {
    this.#chunks = chunks[Symbol.asyncIterator]();
    this.#name = name;
  }

  async read(count: number): Promise<ArrayBuffer> {
    const bytes = new Uint8Array(count);
    for (let filled = 0; filled < count;) {
      if (this.#unread.length === 0) {
        const next = await this.#chunks.next();
        if (next.done) throw new InputError(`${this.#name} is cut short.`);
        this.#unread = next.value;
      }
      const taken = this.#unread.subarray(0, count - filled);
      bytes.set(taken, filled);
      filled += taken.length;
      this.#unread = this.#unread.subarray(taken.length);
    }
    return bytes.buffer;
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
