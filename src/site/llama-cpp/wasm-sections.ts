// Reads and replaces the sections of a WebAssembly file.
import { at, times } from "../../core/lists.ts";
import { joinBytes } from "../../core/join-bytes.ts";
import { encodeNumber, WasmReader } from "../../core/wasm-bytes.ts";

export const SECTION = { custom: 0, imports: 2, functions: 3, exports: 7, code: 10 };
const HEADER_BYTES = 8;
const FUNCTION_NAMES = 1;
const IMPORT = { function: 0, memory: 2 };

interface Section {
  id: number;
  content: Uint8Array;
}

export function readSections(wasm: Uint8Array): Section[] {
  return readRemainingSections(new WasmReader(wasm.subarray(HEADER_BYTES)));
}

/** A copy of the file in which the sections with these ids hold these entries. */
export function withLists(wasm: Uint8Array, lists: Record<number, ArrayLike<number>[]>): Uint8Array {
  const written = readSections(wasm).flatMap(({ id, content }) => {
    const entries = lists[id];
    return [[id], writeSized(entries ? writeList(entries) : content)];
  });
  return joinBytes([wasm.subarray(0, HEADER_BYTES), ...written]);
}

function readRemainingSections(reader: WasmReader): Section[] {
  const sections = [];
  while (!reader.isDone) sections.push({ id: reader.number(), content: readSized(reader) });
  return sections;
}

/** Each function's index, by its name in lower case. */
export function readFunctionNames(sections: Section[]): Map<string, number> {
  const readText = (reader: WasmReader): string => new TextDecoder().decode(readSized(reader)).toLowerCase();
  const names = sections
    .flatMap(({ id, content }) => (id === SECTION.custom ? [new WasmReader(content)] : []))
    .filter((reader) => readText(reader) === "name");
  const entries = readList(readRemainingSections(at(names, 0)), FUNCTION_NAMES, (reader) => ({
    index: reader.number(),
    name: readText(reader),
  }));
  return new Map(entries.map(({ name, index }) => [name, index]));
}

export function countImportedFunctions(sections: Section[]): number {
  const kinds = readList(sections, SECTION.imports, (reader) => {
    // The names of the module and of the import.
    times(2, () => readSized(reader));
    const kind = reader.byte();
    if (kind === IMPORT.function) reader.skip(1);
    // A memory has flags, a minimum size and, if the first flag is set, a maximum.
    else if (kind === IMPORT.memory) reader.skip(1 + (reader.byte() & 1));
    else throw new Error(`Only functions and memories can be read as imports, not kind ${kind}.`);
    return kind;
  });
  return kinds.filter((kind) => kind === IMPORT.function).length;
}

export function readList<Entry>(sections: Section[], id: number, read: (reader: WasmReader) => Entry): Entry[] {
  const reader = new WasmReader(sections.find((section) => section.id === id)?.content ?? new Uint8Array());
  return times(reader.number(), () => read(reader));
}

export function readSized(reader: WasmReader): Uint8Array {
  return reader.bytes(reader.number());
}

function writeList(entries: ArrayLike<number>[]): Uint8Array {
  return joinBytes([encodeNumber(entries.length), ...entries]);
}

export function writeSized(bytes: Uint8Array): Uint8Array {
  return joinBytes([encodeNumber(bytes.length), bytes]);
}
