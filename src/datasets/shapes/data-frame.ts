// A view of rows by column, like a data frame. Nested fields are columns too.
import { getOrMake, mean } from "../../core/lists.ts";
import { unknownNameError } from "../errors.ts";
import { isScalar, textOf, type Value, wordCount } from "./cells/values.ts";
import { normaliseName, splitWords } from "./columns/known-names.ts";

/** Column roles are detected from about this many rows, spread evenly over the file. */
const SAMPLE_SIZE = 300;
const MAX_DEPTH = 3;
/** Keys beyond this many are ignored: they must be data, not column names. */
const MAX_COLUMNS = 1000;

export interface Row {
  place: string;
  fields: Map<string, Value>;
  /** Why the row cannot be a question, whatever the mapping. */
  fault?: string;
  /** Set on a row with fewer cells than the header: the reason to report if a missing field is needed. */
  short?: string;
}

export interface Column {
  /** For a nested field, the path, such as `question.stem`. */
  name: string;
  /** The words in the last part of the name. */
  words: string[];
  parent: Column | null;
  get: (row: Row) => Value | undefined;
  textAt: (row: Row) => string;
  /** A sample of the rows in which the column is not blank. */
  rows: Row[];
  /** A sample of the non-blank values, and the same values as text. */
  values: Value[];
  texts: string[];
}

export class DataFrame {
  readonly rows: readonly Row[];
  /** The rows without a `fault`. */
  readonly validRows: readonly Row[];
  readonly sample: readonly Row[];
  /** In the file's order, the outer ones first. */
  readonly columns: Column[];

  constructor(rows: readonly Row[]) {
    this.rows = rows;
    this.validRows = rows.filter(({ fault }) => fault === undefined);
    this.sample = sampleEvenly(this.validRows);
    this.columns = columnsOf(this.validRows, null, 1);
  }

  /** The column that a mapping names. Case and spacing need not match. */
  column(name: string, flag: string): Column {
    const found =
      this.columns.find((column) => column.name === name) ??
      this.columns.find((column) => normaliseName(name) !== "" && normaliseName(column.name) === normaliseName(name));
    if (found) return found;
    throw unknownNameError("column", name, namesOf(this.columns), flag);
  }

  /** The non-empty columns, except for those in `taken` and their ancestors and descendants. */
  without(taken: readonly Column[]): Column[] {
    const holds = (outer: Column, inner: Column | null): boolean =>
      inner !== null && (inner === outer || holds(outer, inner.parent));
    return this.columns.filter(
      (column) => column.values.length > 0 && !taken.some((other) => holds(other, column) || holds(column, other)),
    );
  }
}

export function isTextColumn({ values }: Column): boolean {
  return values.length > 0 && values.every(isScalar);
}

export function namesOf(columns: readonly Column[]): string[] {
  return columns.map(({ name }) => name);
}

export function meanWords({ texts }: Column): number {
  return mean(texts.map(wordCount));
}

function columnsOf(rows: readonly Row[], parent: Column | null, depth: number): Column[] {
  const fieldsOf = (row: Row): Value | undefined => (parent ? parent.get(row) : row.fields);
  const keys = new Map<string, Row[]>();
  for (const row of rows) {
    const fields = fieldsOf(row);
    if (!(fields instanceof Map)) continue;
    for (const [key, value] of fields) {
      if (keys.size >= MAX_COLUMNS && !keys.has(key)) continue;
      const filled = getOrMake(keys, key, () => []);
      if (value !== null && (typeof value !== "string" || value.trim() !== "")) filled.push(row);
    }
  }

  // A nested key that few records have is data, such as an option's text.
  const named = [...keys].filter(([, filled]) => parent === null || 2 * filled.length > rows.length);
  const columns = named.map(([key, filled]): Column => {
    const get = (row: Row): Value | undefined => {
      const fields = fieldsOf(row);
      return fields instanceof Map ? fields.get(key) : undefined;
    };
    const textAt = (row: Row): string => textOf(get(row));
    const some = sampleEvenly(filled);
    const values = some.filter(textAt).map((row) => get(row) ?? null);
    const name = parent ? `${parent.name}.${key}` : key;
    return { name, words: splitWords(key), parent, get, textAt, rows: some, values, texts: values.map(textOf) };
  });
  const outer = depth < MAX_DEPTH ? columns.filter(({ values }) => values.some((value) => value instanceof Map)) : [];
  return [...columns, ...outer.flatMap((column) => columnsOf(rows, column, depth + 1))];
}

function sampleEvenly<T>(list: readonly T[]): T[] {
  const step = Math.ceil(list.length / SAMPLE_SIZE);
  return list.filter((_, index) => index % step === 0);
}
