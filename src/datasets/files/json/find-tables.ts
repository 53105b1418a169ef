// Finds the tables in a parsed JSON document: lists of records, pandas' orients, maps by subject and so on.
import { at, times } from "../../../core/lists.ts";
import { mostly, type Value } from "../../shapes/cells/values.ts";
import { checkCells } from "../limits.ts";
import type { GridRow, RecordRow, Table } from "../table.ts";
import type { LocatedValue } from "./parser.ts";

type Fields = Map<string, Value>;

export type Entry = RecordRow & {
  /** The row number, in case the entries turn out to be a grid. */
  line: number;
  /** Fields of enclosing objects. The record's own fields override them. */
  inherited?: [string, Value][];
};

interface JsonLayout {
  name: string | null;
  /** The part of the document that holds the table. */
  source: Value;
  entries: () => Entry[];
}

/** How many levels deep to search for a table. */
const SEARCH_DEPTH = 5;

const QUESTION_KEY = /^(questions?|question_?text|qas|stem|query)$/i;
/** A field beside a list of questions may be their passage, judging by its name or its length in characters. */
const PASSAGE_KEY = /passage|context|article|paragraph|story|premise|scenario|stimulus|^(reading_?)?text$/i;
const PASSAGE_LENGTH = 200;
const METADATA_KEY = /descri|readme|licen[cs]e|citation|canary|note|comment|instruction|prefix|prompt/i;
/** A key with one of these words names a split, which must not be merged with other splits. */
const SPLIT_WORD = /\b(train(ing)?|valid(ation)?|val|dev|examples?|demo(nstration)?s?|(few)?shots?)(set|data)?\b/;
/** Generic keys, which are not subjects. The whole key must match, since "Driving test" is a subject. */
const TABLE_KEY = /^(test|eval(uation)?|items|data|rows|records) ?(set|data|split|questions)?$/;

const isMap = (value: Value | undefined): value is Fields => value instanceof Map;
const isList = (value: Value | undefined): value is Value[] => Array.isArray(value);
const isNested = (value: Value): value is Fields | Value[] => isMap(value) || isList(value);

/** Every possible table in the document, the likeliest first. */
export function findJsonTables({ line, value }: LocatedValue): JsonLayout[] {
  if (isList(value)) return [{ name: null, source: value, entries: () => listEntries(value.map(nameDreamFields)) }];
  const record = { name: null, source: value, entries: () => [{ place: `line ${line}`, line, value }] };
  if (!isMap(value)) return [record];

  const found = search(value, [], []);
  if (found.length === 0) return [record];
  const isWrapper = found.some(({ name }) => name === null) || value.size === 1;
  if (isWrapper || [...value.values()].every((field) => isList(field) && mostly(field, isMap))) return found;
  if (found.every(couldBeOptions)) return [record, ...found];
  // An object without a question field is only a wrapper, whose records must not be read as options.
  const asks = [...value].some(([key, field]) => QUESTION_KEY.test(key) && !isMap(field));
  return asks ? [...found, record] : found;
}

function search(value: Value, path: string[], passages: [string, Value][]): JsonLayout[] {
  const layout = (entries: () => Entry[]): JsonLayout => ({
    name: path.join(".") || null,
    source: value,
    entries: () => entries().map((entry) => ({ ...entry, inherited: [...passages, ...(entry.inherited ?? [])] })),
  });
  if (isList(value)) return mostly(value, isNested) ? [layout(() => listEntries(value))] : [];
  if (!isMap(value)) return [];

  const columns = viewerRows(value) ?? namedColumns(value) ?? columnLists(value) ?? columnMaps(value);
  if (columns) return [layout(columns)];
  const around = [...passages, ...[...value].filter(couldBePassage)];
  const below = path.length < SEARCH_DEPTH ? [...value] : [];
  const byKey = below.map(([key, field]) => ({ key, found: search(field, [...path, key], around) }));
  const inside = byKey.flatMap(({ found }) => found);
  const keyed = keyedRecords(value);
  if (keyed) {
    const tables = inside.filter((inner) => !couldBeOptions(inner));
    return value.size === 1 && tables.length > 0 ? tables : [layout(keyed), ...tables];
  }
  const subjects = bySubject(byKey);
  if (subjects) return [layout(subjects), ...inside];
  // pandas' "table" orient describes its columns in a list of records.
  return inside.filter(({ name }) => !(value.has("data") && name === [...path, "schema", "fields"].join(".")));
}

/** `{"maths": [...], "history": [...]}`: tables of questions, whose keys become their subjects. */
function bySubject(byKey: { key: string; found: JsonLayout[] }[]): (() => Entry[]) | undefined {
  const tables = byKey.flatMap(({ key, found: [first] }) => (first ? { key, entries: first.entries } : []));
  if (tables.length < 2 || tables.some(({ key }) => !isSubject(key))) return;
  const read = tables.map(({ key, entries }) => ({ key, entries: entries() }));
  const keysOf = ({ value }: Entry): string[] => (isMap(value) ? [...value.keys()] : []);
  const [first, ...others] = read.map(({ entries }) => entries.slice(0, 5).flatMap(keysOf));
  const common = [...new Set(first)].filter((field) => others.every((fields) => fields.includes(field)));
  if (common.length < (common.some((field) => QUESTION_KEY.test(field)) ? 2 : 3)) return;
  return () =>
    read.flatMap(({ key, entries }) =>
      entries.map((entry) => inherit({ ...entry, place: `"${key}", ${entry.place}` }, "subject", key)),
    );
}

function isSubject(key: string): boolean {
  const words = key.replace(/(?<=[a-z])(?=[A-Z\d])|_/g, " ").toLowerCase();
  return !SPLIT_WORD.test(words) && !TABLE_KEY.test(words) && !QUESTION_KEY.test(key);
}

/** DREAM writes a group as a list: the passage, its questions, and an id. */
function nameDreamFields(group: Value): Value {
  const [passage, questions, id = null] = isList(group) && group.length <= 3 ? group : [];
  const first = isList(questions) ? questions[0] : undefined;
  if (!passage || !questions || !isMap(first) || ![...first.keys()].some((key) => QUESTION_KEY.test(key))) return group;
  return new Map(Object.entries({ passage, questions, id }));
}

function couldBePassage([key, field]: [string, Value]): boolean {
  const isText = (part: Value): boolean => typeof part === "string";
  if (!PASSAGE_KEY.test(key))
    return typeof field === "string" && field.length >= PASSAGE_LENGTH && !METADATA_KEY.test(key);
  return isText(field) || (isNested(field) && [...field.values()].every(isText));
}

/** A few small, flat records may well be one question's options. */
function couldBeOptions({ entries }: JsonLayout): boolean {
  const rows = entries();
  const isSmall = ({ value }: Entry): boolean => isMap(value) && value.size <= 3 && ![...value.values()].some(isNested);
  return rows.length <= 26 && rows.every(isSmall);
}

export function listEntries(list: Value[]): Entry[] {
  return list.map((value, index) => ({ place: `record ${index + 1}`, line: index + 1, value }));
}

/** Hugging Face's dataset viewer: `{"rows": [{"row_idx": 0, "row": {...}}]}`. */
function viewerRows(map: Fields): (() => Entry[]) | undefined {
  const rows = map.get("rows");
  if (!isList(rows) || !rows.every(isMap) || !rows.every((row) => row.has("row_idx") && row.has("row"))) return;
  return () =>
    listEntries(rows.map((row) => row.get("row") ?? null)).map((entry, index) => {
      const cut = at(rows, index).get("truncated_cells");
      if (!isList(cut) || cut.length === 0) return entry;
      return { place: entry.place, line: entry.line, fault: "Hugging Face's viewer has cut it short" };
    });
}

/** pandas' "split" orient: `{"columns": [...], "data": [[...]]}`. */
function namedColumns(map: Fields): (() => Entry[]) | undefined {
  const [names, rows] = [map.get("columns") ?? map.get("headers"), map.get("data") ?? map.get("rows")];
  if (!isList(names) || names.some(isNested) || !isList(rows) || !rows.every(isList)) return;
  const keys = names.map(cellText);
  if (new Set(keys).size < keys.length || rows.some((row) => row.length !== keys.length)) {
    return () => listEntries([names, ...rows]);
  }
  return () => listEntries(rows.map((row) => new Map(keys.map((key, column) => [key, row[column] ?? null]))));
}

/** `{"question": [...], "answer": [...]}`. */
function columnLists(map: Fields): (() => Entry[]) | undefined {
  const columns = [...map.values()];
  if (columns.length < 2 || !columns.every(isList) || columns.every((column) => column.some(isNested))) return;
  const first = at(columns, 0);
  if (columns.some(({ length }) => length !== first.length)) return;
  const keys = [...map.keys()];
  const record = (row: number): Fields => new Map(keys.map((key, column) => [key, at(columns, column)[row] ?? null]));
  return () => listEntries(times(first.length, record));
}

/** pandas' "columns" orient: `{"question": {"0": ...}, "answer": {"0": ...}}`. */
function columnMaps(map: Fields): (() => Entry[]) | undefined {
  const columns = [...map.values()];
  if (columns.length < 2 || !columns.every(isMap) || columns.every((column) => [...column.values()].some(isMap)))
    return;
  const [names, ids] = [[...map.keys()], [...at(columns, 0).keys()]];
  // Records keyed by id look the same, transposed. Ids contain digits, and at least one field name does not.
  const hasDigit = (key: string): boolean => /\d/.test(key);
  if (ids.length === 0 || !ids.every(hasDigit) || names.every(hasDigit)) return;
  return () => {
    const allIds = [...new Set(columns.flatMap((column) => [...column.keys()]))];
    checkCells(allIds.length * names.length);
    const record = (id: string): Fields =>
      new Map(names.map((name, column) => [name, at(columns, column).get(id) ?? null]));
    return allIds.map((id, index) => keyedEntry(id, index, record(id)));
  };
}

/** `{"q1": {...}, "q2": {...}}`, which is also pandas' "index" orient. The key becomes the id, unless there is one. */
function keyedRecords(map: Fields): (() => Entry[]) | undefined {
  const records = [...map.values()];
  if (records.length === 0 || !records.every(isMap)) return;
  const textKeys = [...at(records, 0)].filter(([, field]) => !isNested(field)).map(([key]) => key);
  const alike = (record: Fields): boolean => record.size > 1 && textKeys.slice(0, 20).some((key) => record.has(key));
  if (!mostly(records, alike)) return;
  return () => [...map].map(([id, value], index) => inherit(keyedEntry(id, index, value), "id", id));
}

function keyedEntry(id: string, index: number, value: Value): Entry {
  return { place: `record "${id}"`, line: index + 1, value };
}

function inherit(entry: Entry, key: string, value: Value): Entry {
  return { ...entry, inherited: [...(entry.inherited ?? []), [key, value]] };
}

/** A grid if the entries are lists, and otherwise records. */
export function toTable(entries: Entry[], repeatedKeys: Map<Value, string>, source: Value = null): Table {
  const rows = entries.filter((entry) => !isEmpty(entry)).map((entry) => withRepeatFault(entry, repeatedKeys));
  const repeated = repeatedKeys.get(source);
  const validRows = rows.filter(({ fault }) => fault === undefined);
  const isUnreported = repeated !== undefined && validRows.length === rows.length;
  const notes = isUnreported ? [`The key "${repeated}" is repeated. Each of its values was kept.`] : [];
  return mostly(validRows, ({ value }) => isList(value))
    ? { kind: "grid", rows: rows.map(gridRow), notes }
    : { kind: "records", rows: rows.map(recordRow), notes };
}

function isEmpty({ value }: Entry): boolean {
  if (isList(value)) return value.every((cell) => cell === null || cell === "");
  return value === null || (isMap(value) && value.size === 0);
}

function withRepeatFault(entry: Entry, repeatedKeys: Map<Value, string>): Entry {
  const { place, line, value = null } = entry;
  // A record built from columns is not in `repeatedKeys` itself, but its fields may be.
  const parts = repeatedKeys.size > 0 && isMap(value) ? [value, ...value.values()] : [value];
  const key = parts.map((part) => repeatedKeys.get(part)).find((found) => found !== undefined);
  return key === undefined ? entry : { place, line, fault: `it has the key "${key}" twice` };
}

function gridRow({ line, value, fault }: Entry): GridRow {
  if (fault !== undefined) return { number: line, cells: [], fault };
  return { number: line, cells: [value].flat().map(cellText) };
}

function recordRow({ place, value, fault, inherited = [] }: Entry): RecordRow {
  if (fault !== undefined) return { place, fault };
  if (!isMap(value) || inherited.length === 0) return { place, value };
  return { place, value: new Map([...value, ...inherited.filter(([key]) => !value.has(key))]) };
}

/** A list or map is serialised so that `parseLiteral` can read it back. */
function cellText(value: Value): string {
  return isNested(value) ? toJson(value) : String(value ?? "");
}

function toJson(value: Value): string {
  if (isList(value)) return `[${value.map(toJson).join(", ")}]`;
  if (!isMap(value)) return JSON.stringify(value);
  return `{${[...value].map(([key, field]) => `${JSON.stringify(key)}: ${toJson(field)}`).join(", ")}}`;
}
