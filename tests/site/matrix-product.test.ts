// The matrix product inside wllama's real 32-bit build. Node cannot run the 64-bit one, which the slow GGUF tests use.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { times } from "../../src/core/lists.ts";
import { joinBytes } from "../../src/core/join-bytes.ts";
import { encodeNumber } from "../../src/core/wasm-bytes.ts";
import { replaceMatrixProduct } from "../../src/site/llama-cpp/plugin.ts";
import {
  readFunctionNames,
  readSections,
  SECTION,
  withLists,
  writeSized,
} from "../../src/site/llama-cpp/wasm-sections.ts";

const memory = new WebAssembly.Memory({ initial: 4096, maximum: 65536, shared: true });
const bytes = new Uint8Array(memory.buffer);
const llama = await start(["ggml_compute_forward_mul_mat", "emscripten_stack_get_current"]);

/** Starts the build with no JavaScript around it, and with these of its inner functions as its exports. */
async function start(names) {
  const wasm = await replaceMatrixProduct(readFileSync("node_modules/@wllama/wllama-compat/wasm/wllama.wasm"), "i32");
  const functions = readFunctionNames(readSections(wasm));
  const exported = names.map((name) =>
    joinBytes([writeSized(Buffer.from(name)), [0], encodeNumber(functions.get(name))]),
  );
  const module = new WebAssembly.Module(withLists(wasm, { [SECTION.exports]: exported }));
  const imports = WebAssembly.Module.imports(module).map(({ name, kind }) => [
    name,
    kind === "memory" ? memory : () => expect.unreachable(`llama.cpp called its import ${name}.`),
  ]);
  return new WebAssembly.Instance(module, { a: Object.fromEntries(imports) }).exports;
}

/** Above llama.cpp's data and stack. */
let free = 2 ** 26;
function store(data) {
  const address = free;
  bytes.set(new Uint8Array(data.buffer), address);
  free += 16 * Math.ceil(data.byteLength / 16);
  return address;
}

/** Each encodes whole numbers from -8 to 7 exactly, by the layouts in ggml-common.h. A block's scale is 1. */
const FORMATS = {
  F32: { id: 0, block: 1, encode: ([value]) => [...new Uint8Array(Float32Array.of(value).buffer)] },
  F16: { id: 1, block: 1, encode: ([value]) => [0, (value < 0 ? 0x80 : 0) | F16_HIGH_BYTES[Math.abs(value)]] },
  BF16: { id: 30, block: 1, encode: (values) => FORMATS.F32.encode(values).slice(2) },
  Q8_0: { id: 8, block: 32, encode: (values) => [0, 0x3c, ...values] },
  Q4_0: {
    id: 2,
    block: 32,
    encode: (values) => [0, 0x3c, ...times(16, (i) => values[i] + 8 + 16 * (values[i + 16] + 8))],
  },
};
const F16_HIGH_BYTES = [0, 0x3c, 0x40, 0x42, 0x44, 0x45, 0x46, 0x47, 0x48];

/** C's `ggml_tensor`, with 32-bit pointers. */
function storeTensor({ format = 0, sizes, strides, inputs = [], data }) {
  const words = new Int32Array(64);
  words[0] = format;
  sizes.forEach((size, axis) => (words[2 + 2 * axis] = size));
  words.set(strides, 10);
  words.set(inputs, 32);
  words[44] = data;
  return store(words);
}

/** A `permuted` tensor has its heads' rows interleaved, and a gap after each, as attention's views of its cache do. */
function randomTensor(format, [length, rows, heads, batches], permuted, seed) {
  const { id, block, encode } = FORMATS[format];
  const next = () => ((seed = (seed * 48271) % 0x7fffffff) % 16) - 8;
  const values = times(batches, () => times(heads, () => times(rows, () => times(length, next))));
  const blockBytes = encode(Array(block).fill(0)).length;
  const step = blockBytes * (length / block + (permuted ? 3 : 0));
  const strides = [blockBytes, ...(permuted ? [step * heads, step] : [step, step * rows]), step * rows * heads];
  const data = new Uint8Array(strides[3] * batches).fill(0xff);
  values.flat(2).forEach((row, index) => {
    const place = [index % rows, Math.floor(index / rows) % heads, Math.floor(index / rows / heads)];
    const offset = place.reduce((total, position, axis) => total + position * strides[axis + 1], 0);
    data.set(times(length / block, (at) => encode(row.slice(at * block, (at + 1) * block))).flat(), offset);
  });
  return {
    values,
    address: storeTensor({ format: id, sizes: [length, rows, heads, batches], strides, data: store(data) }),
  };
}

const SHAPE = { format: "F32", length: 64, rows: 12, tokens: 5, heads: 1, keyHeads: 1, batches: 1, threads: 1 };

test.each([
  ...Object.keys(FORMATS).flatMap((format) => [
    { format, threads: 2 },
    { format, heads: 6, keyHeads: 2, permuted: true, threads: 5 },
  ]),
  { tokens: 1 },
  { tokens: 2, length: 16 },
  { rows: 4, threads: 3 },
  { heads: 3, keyHeads: 3, threads: 4 },
  { format: "Q8_0", length: 2 ** 16 - 32, rows: 4, tokens: 1 },
  // These go to llama.cpp's own product.
  { length: 24 },
  { rows: 7 },
  { batches: 2, heads: 2 },
])("%j gives what plain arithmetic gives, and writes nothing more", (given) => {
  const { format, length, rows, tokens, heads, keyHeads, batches, threads, permuted } = { ...SHAPE, ...given };
  const weights = randomTensor(format, [length, rows, keyHeads, 1], permuted, 1);
  const inputs = randomTensor("F32", [length, tokens, heads, batches], permuted, 2);
  const dot = (left, right) => left.reduce((total, value, index) => total + value * right[index], 0);
  const expected = inputs.values.flatMap((batch) =>
    batch.flatMap((vectors, head) => {
      const matrix = weights.values[0][Math.floor(head / (heads / keyHeads))];
      return vectors.flatMap((vector) => matrix.map((row) => dot(row, vector)));
    }),
  );

  const untouched = Array(rows).fill(NaN);
  const data = store(Float32Array.from([...expected, ...untouched], () => NaN));
  const result = storeTensor({
    sizes: [rows, tokens, heads, batches],
    strides: [4, 4 * rows, 4 * rows * tokens, 4 * rows * tokens * heads],
    inputs: [weights.address, inputs.address],
    data,
  });
  // Wherever llama.cpp's barrier reads the number of threads, it finds 1, and does not wait.
  const threadPool = store(new Int32Array(256).fill(1));
  const stack = llama.emscripten_stack_get_current();
  for (let thread = 0; thread < threads; thread++) {
    // C's `ggml_compute_params`.
    llama.ggml_compute_forward_mul_mat(store(Int32Array.of(thread, threads, 0, 0, threadPool, 0)), result);
  }

  expect([...new Float32Array(memory.buffer, data, expected.length + rows)]).toEqual([...expected, ...untouched]);
  expect(llama.emscripten_stack_get_current()).toBe(stack);
});
