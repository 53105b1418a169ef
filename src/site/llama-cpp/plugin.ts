// A Vite plugin that puts Winnow's matrix product into wllama's two builds of llama.cpp.
import { readFile } from "node:fs/promises";
import type { Plugin } from "vite";
import loadAssembler from "wabt";
import { at, times } from "../../core/lists.ts";
import { encodeNumber, joinBytes, WasmReader } from "../../core/wasm-bytes.ts";
import { type Build, matrixProduct } from "./matrix-product.ts";

const SECTION = { custom: 0, functions: 3, code: 10 };
const HEADER_BYTES = 8;
const FUNCTION_NAMES = 1;
const REPLACED = "ggml_compute_forward_mul_mat";

interface Section {
  id: number;
  content: Uint8Array;
}

export function fasterLlamaCpp(): Plugin {
  return {
    name: "faster-llama-cpp",
    enforce: "pre",
    load: {
      filter: { id: /\/wllama\.wasm\?url$/ },
      async handler(id) {
        const wasm = await readFile(id.replace("?url", ""));
        const source = await replaceMatrixProduct(wasm, id.includes("/wllama-compat/") ? "i32" : "i64");
        return `export default import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: "asset", name: "wllama.wasm", source })};`;
      },
    },
  };
}

/** The original function moves to the end, so that no other function's index changes. */
async function replaceMatrixProduct(wasm: Uint8Array, pointer: Build["pointer"]): Promise<Uint8Array> {
  const sections = readSections(new WasmReader(wasm.subarray(HEADER_BYTES)));
  const functions = readFunctionNames(sections);
  const bodies = readList(sections, SECTION.code, readSized);
  const types = readList(sections, SECTION.functions, (reader) => encodeNumber(reader.number()));
  // Imported functions have the first indices, and no body. Every function has a name.
  const count = Math.max(...functions.values()) + 1;
  const index = (functions.get(REPLACED) ?? NaN) - (count - bodies.length);
  const text = matrixProduct({ pointer, functions, original: count });
  const module = (await loadAssembler()).parseWat("", `(memory ${pointer} 1) ${text}`, { memory64: true });
  const assembled = readSections(new WasmReader(module.toBinary({}).buffer.subarray(HEADER_BYTES)));

  const newBodies = [...bodies.with(index, at(readList(assembled, SECTION.code, readSized), 0)), at(bodies, index)];
  const changed = {
    [SECTION.functions]: writeList([...types, at(types, index)]),
    [SECTION.code]: writeList(newBodies.map(writeSized)),
  };
  const written = sections.flatMap(({ id, content }) => [[id], writeSized(changed[id] ?? content)]);
  return joinBytes([wasm.subarray(0, HEADER_BYTES), ...written]);
}

function readSections(reader: WasmReader): Section[] {
  const sections = [];
  while (!reader.isDone) sections.push({ id: reader.number(), content: readSized(reader) });
  return sections;
}

function readFunctionNames(sections: Section[]): Map<string, number> {
  const readText = (reader: WasmReader): string => new TextDecoder().decode(readSized(reader)).toLowerCase();
  const names = sections
    .flatMap(({ id, content }) => (id === SECTION.custom ? [new WasmReader(content)] : []))
    .filter((reader) => readText(reader) === "name");
  const entries = readList(readSections(at(names, 0)), FUNCTION_NAMES, (reader) => ({
    index: reader.number(),
    name: readText(reader),
  }));
  return new Map(entries.map(({ name, index }) => [name, index]));
}

function readList<Entry>(sections: Section[], id: number, read: (reader: WasmReader) => Entry): Entry[] {
  const reader = new WasmReader(sections.find((section) => section.id === id)?.content ?? new Uint8Array());
  return times(reader.number(), () => read(reader));
}

function readSized(reader: WasmReader): Uint8Array {
  return reader.bytes(reader.number());
}

function writeList(entries: ArrayLike<number>[]): Uint8Array {
  return joinBytes([encodeNumber(entries.length), ...entries]);
}

function writeSized(bytes: Uint8Array): Uint8Array {
  return joinBytes([encodeNumber(bytes.length), bytes]);
}
