// Decompressors for Parquet pages, and checks that a file is within the limits before it is decompressed.
import type { Compressors, FileMetaData, SchemaElement } from "hyparquet";
import {
  decompressBrotli,
  decompressGzip,
  decompressLz4,
  decompressLz4Raw,
  decompressZstd,
} from "hyparquet-compressors";
import { parquetHeader } from "hyparquet/src/column.js";
import { InputError } from "../../../core/errors.ts";
import { type LimitCounter, limitCounter } from "../../../io/limit-counter.ts";
import { checkCells, checkDepth } from "../limits.ts";

/** Each output is bounded by the size in the page's header. Snappy is built into hyparquet. */
export const COMPRESSORS: Compressors = {
  GZIP: decompressGzip,
  ZSTD: (input, length) => decompressZstd(input, new Uint8Array(length)),
  BROTLI: decompressBrotli,
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw,
};

/** The schema is a tree listed depth first. A list's or map's repeated group is not a level of its own. */
export function checkSchemaDepth(schema: SchemaElement[]): void {
  const open: { childrenLeft: number; depth: number; isCollection: boolean }[] = [];
  for (const { num_children: children, converted_type: type, repetition_type: repetition } of schema) {
    while (open.at(-1)?.childrenLeft === 0) open.pop();
    const parent = open.at(-1);
    if (parent) parent.childrenLeft--;
    if (!children) continue;
    const isInner = parent?.isCollection === true && repetition === "REPEATED";
    const depth = (parent?.depth ?? 0) + (isInner ? 0 : 1);
    checkDepth(depth);
    open.push({ childrenLeft: children, depth, isCollection: !isInner && (type === "LIST" || type === "MAP") });
  }
}

/** Checks the sizes declared in the page headers against the limits. */
export function checkPages(bytes: Uint8Array, metadata: FileMetaData, unpacked: LimitCounter): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [countCells, countEntries] = [limitCounter(checkCells), limitCounter(checkCells)];
  for (const { meta_data: chunk } of metadata.row_groups.flatMap(({ columns }) => columns)) {
    if (!chunk) continue;
    if (chunk.codec === "LZO") throw new InputError("it is compressed with LZO. Save it with Snappy or Zstandard.");
    const reader = { view, offset: Number(chunk.dictionary_page_offset || chunk.data_page_offset) };
    const end = reader.offset + Number(chunk.total_compressed_size);
    while (reader.offset < end - 1) {
      const header = parquetHeader(reader);
      const cells = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
      const entries = header.dictionary_page_header?.num_values ?? 0;
      const sizes = [header.compressed_page_size, header.uncompressed_page_size, cells, entries];
      if (!sizes.every((size) => size >= 0)) throw new RangeError("A page has no size.");
      if (chunk.codec !== "UNCOMPRESSED") unpacked(header.uncompressed_page_size);
      countCells(cells);
      countEntries(entries);
      reader.offset += header.compressed_page_size;
    }
  }
}
