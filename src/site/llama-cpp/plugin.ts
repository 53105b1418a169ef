// A Vite plugin that puts Winnow's matrix product into wllama's two builds of llama.cpp.
import { readFile } from "node:fs/promises";
import type { Plugin } from "vite";
import loadAssembler from "wabt";
import { at } from "../../core/lists.ts";
import { encodeNumber } from "../../core/wasm-bytes.ts";
import { type Build, matrixProduct } from "./matrix-product.ts";
import {
  countImportedFunctions,
  readFunctionNames,
  readList,
  readSections,
  readSized,
  SECTION,
  withLists,
  writeSized,
} from "./wasm-sections.ts";

const REPLACED = "ggml_compute_forward_mul_mat";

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
export async function replaceMatrixProduct(wasm: Uint8Array, pointer: Build["pointer"]): Promise<Uint8Array> {
  const sections = readSections(wasm);
  const functions = readFunctionNames(sections);
  const bodies = readList(sections, SECTION.code, readSized);
  const types = readList(sections, SECTION.functions, (reader) => encodeNumber(reader.number()));
  // Imported functions have the first indices, and no body.
  const imported = countImportedFunctions(sections);
  const index = (functions.get(REPLACED) ?? NaN) - imported;
  const text = matrixProduct({ pointer, functions, original: imported + bodies.length });
  const module = (await loadAssembler()).parseWat("", `(memory ${pointer} 1) ${text}`, { memory64: true });
  const assembled = readSections(module.toBinary({}).buffer);

  const newBodies = [...bodies.with(index, at(readList(assembled, SECTION.code, readSized), 0)), at(bodies, index)];
  return withLists(wasm, {
    [SECTION.functions]: [...types, at(types, index)],
    [SECTION.code]: newBodies.map(writeSized),
  });
}
