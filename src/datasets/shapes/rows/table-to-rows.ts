// Converts any table, grid or records, to rows of named fields.
import { counted } from "../../../core/format-text.ts";
import { at, commonest, times, uniqueNames } from "../../../core/lists.ts";
import { AmbiguousDataError } from "../../errors.ts";
import type { GridRow, RecordRow, Sheet, Table } from "../../files/table.ts";
import { isScalar, type Value } from "../cells/values.ts";
import { hasWord, normaliseName, splitWords } from "../columns/known-names.ts";
import type { Row } from "../data-frame.ts";
import { chatFields } from "./chat-messages.ts";
import { findTableStart } from "./find-header.ts";

/** The returned `header` is a grid's header row number, or 0 for none. It is undefined for records. */
export function tableToRows(table: Table, header?: number): { rows: Row[]; header?: number } {
  return table.kind === "grid" ? gridToRows(table.rows, header) : { rows: table.rows.flatMap(recordToRows) };
}

/** The rows of each sheet that can be read. */
export async function readableTables(sheets: readonly Sheet[]): Promise<Row[][]> {
  const tables = await Promise.allSettled(sheets.map(async (sheet) => tableToRows(await sheet.read()).rows));
  return tables.flatMap((table) => (table.status === "fulfilled" ? [table.value] : []));
}

function gridToRows(grid: readonly GridRow[], wanted: number | undefined): { rows: Row[]; header?: number } {
  if (grid.length === 0) return { rows: [] };
  const { index, isHeader } = wanted
    ? { index: grid.findIndex(({ number }) => number === wanted), isHeader: true }
    : findTableStart(grid);
  if (index < 0)
    throw new AmbiguousDataError(`row ${wanted} is empty, so it is no header.`, "Give another --header-row.");
  const top = isHeader && wanted !== 0 ? grid[index] : undefined;
  const body = grid.slice(top ? index + 1 : index);
  const width = top?.cells.length ?? commonest(body.map(({ cells }) => cells.length));
  const names = columnNames(times(width, (column) => top?.cells[column]?.trim() ?? ""));

  const rows = body.map(({ number, cells, fault }): Row => {
    const fields = new Map(cells.slice(0, width).map((cell, column) => [names[column] ?? "", cell]));
    const row = { place: `row ${number}`, fields, fault };
    const count = `it has ${counted(cells.length, "cell")}, where the table has ${counted(width, "column")}`;
    if (cells.slice(width).some((cell) => cell.trim() !== "")) row.fault ??= `${count} (a cell may lack its quotes)`;
    if (top?.cells.every((name, column) => name === cells[column])) row.fault ??= "it repeats the header";
    return cells.length < width ? { ...row, short: count } : row;
  });
  return { rows, header: top?.number ?? 0 };
}

function columnNames(cells: readonly string[]): string[] {
  // pandas writes 0, 1, 2 as the header of a table with no column names.
  const isNameless = cells.filter(Boolean).every((cell, index) => cell === String(index));
  let spanning = "";
  const names = cells.map((cell, column) => {
    // "Wrong answers" is written once, over all its columns.
    if (cell !== "") spanning = cell.endsWith("s") && hasWord(splitWords(cell), "wrong") ? cell : "";
    return (!isNameless && cell) || spanning || `column ${column + 1}`;
  });
  return uniqueNames(names);
}

/** A record that groups several questions, as under a passage, gives a row for each, with the shared fields. */
function recordToRows({ place, value: record, fault }: RecordRow): Row[] {
  if (!(record instanceof Map)) return [{ place, fields: new Map(), fault: fault ?? "it is not a record with fields" }];

  const fields = [...record];
  for (const [key, group] of fields) {
    if (isScalar(group)) continue;
    const inner = chatFields(group) ?? wrappedGroup(key, group);
    // The record's own answer overrides a model's reply in the chat.
    if (inner) return recordToRows({ place, value: new Map([...inner, ...fields.filter(([other]) => other !== key)]) });
    if (!Array.isArray(group) || !isGroupKey(key)) continue;
    const isParallel = (value: Value): value is Value[] => Array.isArray(value) && value.length === group.length;
    const members = (valueAt: (index: number) => Value): Row[] =>
      group.flatMap((_, index) => recordToRows({ place: `${place}, question ${index + 1}`, value: valueAt(index) }));

    if (group[0] instanceof Map) {
      const shared = fields.filter(([other]) => other !== key);
      return members((index) => withShared(at(group, index), shared));
    }
    // RACE keeps its questions, their lists of options and their answers in lists side by side.
    if (fields.some(([, value]) => isParallel(value) && Array.isArray(value[0])))
      return members(
        (index) => new Map(fields.map(([name, value]) => [name, isParallel(value) ? at(value, index) : value])),
      );
  }
  return [{ place, fields: record }];
}

function isGroupKey(key: string): boolean {
  return /q/i.test(key) && ["questions", "qas"].includes(normaliseName(key));
}

/** MultiRC has its questions inside its passage, beside the `text`. */
function wrappedGroup(key: string, value: Value): Map<string, Value> | null {
  if (!(value instanceof Map) || ![...value].some(([name, field]) => Array.isArray(field) && isGroupKey(name)))
    return null;
  return new Map([...value].map(([name, field]) => [name === "text" ? key : name, field]));
}

/** A group's `text` may be the passage where its member's is the question, so neither replaces the other. */
function withShared(member: Value, shared: readonly [string, Value][]): Value {
  if (!(member instanceof Map)) return member;
  return new Map([
    ...shared.map(([key, value]) => [member.has(key) ? `group ${key}` : key, value] as const),
    ...member,
  ]);
}
