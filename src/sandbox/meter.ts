// Makes QuickJS's WebAssembly count its own steps. QuickJS can be interrupted only between a script's instructions, so
// one long built-in call could hang it, and a timer would stop a method on a slow computer that a fast one lets finish.
import { joinBytes } from "../core/join-bytes.ts";
import { encodeNumber, WasmReader } from "../core/wasm-bytes.ts";

const SECTION = { globals: 6, exports: 7, code: 10 };
const OP = { loop: 0x03, branchTable: 0x0e, get: 0x23, set: 0x24, constant: 0x41, f32: 0x43, f64: 0x44, prefix: 0xfc };
/** After `OP.prefix`. */
const BULK = { copy: 10, fill: 11 };
/** Copying or filling 2 ** 4 bytes counts as one step. */
const BYTES_PER_STEP_LOG = 4;

/** What a metered module exports besides its own. It traps once `stepsLeft` is negative. */
export interface MeterExports {
  stepsLeft: WebAssembly.Global<"i32">;
  stackPointer: WebAssembly.Global<"i32">;
}

/** Reads the instructions that Emscripten emits by default. Any other would make the result fail to compile. */
export function addMeter(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  const reader = new WasmReader(wasm);
  const parts = [reader.bytes(8)];
  let counter = 0;
  while (!reader.isDone) {
    const id = reader.number();
    let content = reader.bytes(reader.number());
    const entries = new WasmReader(content);
    const count = entries.number();
    if (id === SECTION.globals) {
      // Two mutable i32s, at their largest: the counter, and a place for a length. Emscripten's first global is its stack pointer.
      counter = count;
      const variable = [0x7f, 1, OP.constant, ...encodeNumber(2 ** 31 - 1), 0x0b];
      content = joinBytes([encodeNumber(count + 2), entries.rest(), variable, variable]);
    } else if (id === SECTION.exports) {
      const added = [exportGlobal("stepsLeft", counter), exportGlobal("stackPointer", 0)];
      content = joinBytes([encodeNumber(count + 2), entries.rest(), ...added]);
    } else if (id === SECTION.code) {
      const bodies = Array.from({ length: count }, () => meterFunction(entries.bytes(entries.number()), counter));
      content = joinBytes([encodeNumber(count), ...bodies.flatMap((body) => [encodeNumber(body.length), body])]);
    }
    parts.push(joinBytes([[id], encodeNumber(content.length), content]));
  }
  return joinBytes(parts);
}

/** Charges one step at the start of each turn of a loop, and for each bulk operation by its length. */
function meterFunction(body: Uint8Array, counter: number): Uint8Array {
  const [subtract, shiftRight, isLess, trapIf] = [0x6b, 0x76, 0x48, [0x04, 0x40, 0x00, 0x0b]];
  const check = [OP.get, counter, OP.constant, 0, isLess, ...trapIf];
  const charge = (...cost: number[]): number[] => [OP.get, counter, ...cost, subtract, OP.set, counter, ...check];
  const length = counter + 1;
  const chargeLength = charge(OP.get, length, OP.constant, BYTES_PER_STEP_LOG, shiftRight);

  const reader = new WasmReader(body);
  const parts: ArrayLike<number>[] = [];
  let copied = 0;
  const insert = (position: number, code: number[]): void => {
    parts.push(body.subarray(copied, position), code);
    copied = position;
  };
  // Each group of local variables has a count and a type.
  reader.skip(2 * reader.number());
  while (!reader.isDone) {
    const start = reader.position;
    const op = reader.byte();
    if (op === OP.prefix) {
      const kind = reader.number();
      if (kind !== BULK.copy && kind !== BULK.fill) continue;
      reader.skip(kind === BULK.copy ? 2 : 1);
      insert(start, [OP.set, length, ...chargeLength, OP.get, length]);
    } else if (op === OP.f32 || op === OP.f64) reader.bytes(op === OP.f32 ? 4 : 8);
    else reader.skip(op === OP.branchTable ? reader.number() + 1 : countOperands(op));
    if (op === OP.loop) insert(reader.position, charge(OP.constant, 1));
  }
  return joinBytes([...parts, body.subarray(copied)]);
}

function countOperands(op: number): number {
  // An indirect call, a load or a store.
  if (op === 0x11 || (op >= 0x28 && op <= 0x3e)) return 2;
  // A block, a branch, a call, a variable, the memory's size or an integer.
  const isBlock = op >= 0x02 && op <= 0x04;
  return isBlock || [0x0c, 0x0d, 0x10].includes(op) || (op >= 0x20 && op <= 0x42) ? 1 : 0;
}

function exportGlobal(name: string, index: number): number[] {
  return [name.length, ...new TextEncoder().encode(name), 0x03, index];
}
