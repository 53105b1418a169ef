// The tables that every file format is read into, before any column has a role.
import type { Value } from "../shapes/cells/values.ts";

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
  /** Set for the catalogue's files, so that they are read without loading the encoding detector. */
  isUtf8?: boolean;
}

/** Overrides for what is otherwise detected. */
export interface TextSettings {
  /** A name that iconv-lite knows. */
  encoding?: string;
  delimiter?: string;
  /** Delimited text keeps its rows of empty cells, so that those at its end can be counted. Blank lines are still omitted. */
  withEmptyRows?: boolean;
}

export interface GridRow {
  /** The row number that a spreadsheet would show: from 1, counting empty rows. */
  number: number;
  /** Not trimmed. Rows of a text file may differ in length, but rows of a workbook do not. */
  cells: string[];
  /** Why the row is unusable. */
  fault?: string;
}

/** `place` is the location in the file, such as "line 3". `fault` is a clause, such as "it is not valid JSON". */
export type RecordRow = { place: string } & ({ value: Value; fault?: never } | { value?: never; fault: string });

/** A grid may or may not have a header. Empty rows are omitted from both kinds. */
export type Table = ({ kind: "grid"; rows: GridRow[] } | { kind: "records"; rows: RecordRow[] }) & {
  /** Sentences for the user about how the table was read, such as a guessed encoding. */
  notes: string[];
};

/** One of a file's tables: a worksheet, a list in a JSON object, or a file in an archive. */
export interface Sheet {
  /** Null if the format has only one table. */
  name: string | null;
  /** A hidden worksheet is read only when it is asked for by name. */
  hidden?: boolean;
  read: () => Table | Promise<Table>;
}
