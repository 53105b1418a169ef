// What a file holds, before anything is known about questions.

/** A number is the text that it was written as, so that `7.0` stays `7.0`. A map keeps the file's order of keys. */
export type Value = string | boolean | null | Value[] | Map<string, Value>;

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
  /** Set for the catalogue's files, so that they are read without loading the encoding detector. */
  isUtf8?: boolean;
}

/** Settles what would otherwise be worked out from the bytes. */
export interface TextSettings {
  /** A name that iconv-lite knows. */
  encoding?: string;
  delimiter?: string;
}

export interface GridRow {
  /** As a spreadsheet numbers it: from 1, empty rows counted. */
  number: number;
  /** Untrimmed. A text file's row has as many as it was written with; a workbook's rows are all as wide. */
  cells: string[];
  /** Why its cells cannot be trusted. */
  fault?: string;
}

/** `place` is where the user will find it, such as "line 3". A `fault` reads on from it: "it is not valid JSON". */
export type RecordRow = { place: string; value: Value } | { place: string; fault: string };

/** A grid may or may not have a header. Empty rows are in neither kind. */
export type Table = ({ kind: "grid"; rows: GridRow[] } | { kind: "records"; rows: RecordRow[] }) & {
  /** What the user should know of how it was read, such as a guessed encoding. Whole sentences. */
  notes: string[];
};

/** One of a file's tables: a worksheet, a list in a JSON object, or a file in an archive. */
export interface Sheet {
  /** Null where the format has only one. */
  name: string | null;
  /** A hidden worksheet is read only when it is asked for by name. */
  hidden: boolean;
  read(): Promise<Table>;
}
