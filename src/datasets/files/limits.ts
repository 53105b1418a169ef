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

/** Returns a check that throws `message` for any amount over `max`. */
function limit(max: number, message: string, advice = "Split it into smaller files."): (amount: number) => void {
  return (amount) => {
    if (amount > max) throw new InputError(`${message}. ${advice}`);
  };
}

export const checkSize = limit(MAX_BYTES, `it is larger than the limit of ${SIZE}`);
export const checkUnpackedSize = limit(MAX_BYTES, `it unpacks to more than the limit of ${SIZE}`);
export const checkRows = limit(MAX_ROWS, `it has more than the limit of ${counted(MAX_ROWS, "row")}`);
export const checkCells = limit(MAX_CELLS, `it has more than the limit of ${counted(MAX_CELLS, "cell")}`);
export const checkDepth = limit(
  MAX_DEPTH,
  `it is nested deeper than the limit of ${MAX_DEPTH} levels`,
  "Save it with flatter records.",
);
export const checkArchiveDepth = limit(
  MAX_ARCHIVE_DEPTH,
  `it is packed more than the limit of ${MAX_ARCHIVE_DEPTH} times over`,
  "Unpack it first.",
);
export const checkMembers = limit(
  MAX_MEMBERS,
  `it holds more than the limit of ${counted(MAX_MEMBERS, "file")}`,
  "Unpack the one you want.",
);
