// Reads and writes the pieces of a WebAssembly file.

/** As unsigned LEB128. */
export function encodeNumber(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encodeNumber(value >>> 7)];
}

export class WasmReader {
  position = 0;
  readonly #data: Uint8Array;

  constructor(data: Uint8Array) {
    this.#data = data;
  }

  get isDone(): boolean {
    return this.position >= this.#data.length;
  }

  byte(): number {
    return this.#data[this.position++] ?? 0;
  }

  bytes(count: number): Uint8Array {
    return this.#data.subarray(this.position, (this.position += count));
  }

  rest(): Uint8Array {
    return this.#data.subarray(this.position);
  }

  /** Reads an unsigned LEB128. */
  number(): number {
    const byte = this.byte();
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * this.number();
  }

  /** Skips that many LEB128s. */
  skip(count: number): void {
    for (let left = count; left > 0; left--) this.number();
  }
}
