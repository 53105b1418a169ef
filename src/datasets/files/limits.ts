import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/format-text.ts";

const MEGABYTE = 2 ** 20;

/** Applies to a file, and separately to the total unpacked from the file. */
const MAX_BYTES = 256 * MEGABYTE;
export const MAX_ROWS = 1_000_000;
/** Each value in a list or map counts as a cell. */
const MAX_CELLS = 10_000_000;
/** Nesting of lists and maps. */
export const MAX_DEPTH = 32;
/** Nesting of gzip, zip and tar. A `.tar.gz` has two layers. */
const MAX_ARCHIVE_DEPTH = 4;
const MAX_MEMBERS = 10_000;

const SIZE = `${MAX_BYTES / MEGABYTE} MB`;
const SPLIT_ADVICE = "Split it into smaller files.";

export function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new InputError(`it is larger than the limit of ${SIZE}. ${SPLIT_ADVICE}`);
}

export function checkUnpackedSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new InputError(`it unpacks to more than the limit of ${SIZE}. ${SPLIT_ADVICE}`);
}

export function checkRows(rows: number): void {
  if (rows > MAX_ROWS)
    throw new InputError(`it has more than the limit of ${counted(MAX_ROWS, "row")}. ${SPLIT_ADVICE}`);
}

export function checkCells(cells: number): void {
  if (cells > MAX_CELLS)
    throw new InputError(`it has more than the limit of ${counted(MAX_CELLS, "cell")}. ${SPLIT_ADVICE}`);
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) {
    throw new InputError(`it is nested deeper than the limit of ${MAX_DEPTH} levels. Save it with flatter records.`);
  }
}

export function checkArchiveDepth(layers: number): void {
  if (layers > MAX_ARCHIVE_DEPTH) {
    throw new InputError(`it is packed more than the limit of ${MAX_ARCHIVE_DEPTH} times over. Unpack it first.`);
  }
}

export function checkMembers(members: number): void {
  if (members > MAX_MEMBERS) {
    throw new InputError(`it holds more than the limit of ${counted(MAX_MEMBERS, "file")}. Unpack the one you want.`);
  }
}
