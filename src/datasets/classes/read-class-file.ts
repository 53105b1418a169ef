// Reads a file of classes: lines of text, JSON, or a table.
import { InputError } from "../../core/errors.ts";
import { times } from "../../core/lists.ts";
import type { Class } from "../../core/question.ts";
import { decodeText } from "../../io/decode-text.ts";
import { isObject, parseJson } from "../../io/large-json.ts";
import { withErrorPrefix } from "../errors.ts";
import { detectFormat } from "../files/detect-format.ts";
import { checkSize } from "../files/limits.ts";
import { openFile } from "../files/open-file.ts";
import type { GridRow, NamedBytes } from "../files/table.ts";
import { textOf } from "../shapes/cells/values.ts";
import { filterByName, hasName, splitWords } from "../shapes/columns/known-names.ts";
import { parseClassLines } from "./class-lines.ts";
import { parseClasses } from "./check-classes.ts";

/** How many leading rows are searched for the header. */
const SEARCHED_ROWS = 5;
const INTEGER = /^-?\d+(\.0+)?$/;

/** `header` is empty if the columns have no names. */
interface ClassTable {
  header: string[];
  rows: string[][];
}

export function readClassFile(file: NamedBytes): Promise<Class[]> {
  return withErrorPrefix(`Cannot read the classes in ${file.name}`, async () => {
    checkSize(file.bytes.length);
    // A file of labelled texts has each class many times.
    const distinct = new Map((await listClasses(file)).map((one) => [JSON.stringify(one), one]));
    if (distinct.size < 2) throw new InputError("it needs two classes or more. Write one on each line.");
    return parseClasses([...distinct.values()]);
  });
}

async function listClasses(file: NamedBytes): Promise<Class[]> {
  if (detectFormat(file.bytes) !== "text" || /\.([ct]sv|jsonl)$/i.test(file.name))
    return toClasses(await readTable(file));
  const { text } = decodeText(file.bytes);
  const isJson = /\.json$/i.test(file.name) || /^\s*(\{|\[\s*["{\]])/.test(text);
  return isJson ? toClasses(jsonToTable(await parseJson(text))) : parseClassLines(text);
}

async function readTable(file: NamedBytes): Promise<ClassTable> {
  const table = await (await openFile(file, {})).find(({ hidden }) => !hidden)?.read();
  const faulty = table?.rows.find(({ fault }) => fault !== undefined);
  if (faulty)
    throw new InputError(`in ${"place" in faulty ? faulty.place : `row ${faulty.number}`}, ${faulty.fault ?? ""}.`);
  if (table?.kind !== "grid")
    return jsonToTable(
      table?.rows.map(({ value }) => (value instanceof Map ? Object.fromEntries(value) : value)) ?? [],
    );
  const rows = table.rows.map(({ cells }) => cells.map(textOf));
  const place = table.rows.slice(0, SEARCHED_ROWS).findIndex((row, index) => isHeader(row, index, table.rows));
  return { header: rows[place] ?? [], rows: rows.slice(place + 1) };
}

/** Whether a row has a column's usual name, or text above a column of numbers. */
function isHeader({ number, cells }: GridRow, index: number, rows: readonly GridRow[]): boolean {
  const countFilled = (some: readonly string[]): number => some.map(textOf).filter(Boolean).length;
  const above = rows[index - 1];
  // A class may be called "name" too. Only a title or a blank row stands above a header.
  if (above?.number === number - 1 && countFilled(above.cells) >= countFilled(cells)) return false;
  const below = rows.slice(index + 1);
  const isAboveNumbers = (cell: string, column: number): boolean =>
    index === 0 && /\p{L}/u.test(cell) && below.every((row) => INTEGER.test(textOf(row.cells[column] ?? "")));
  return cells
    .map(textOf)
    .some(
      (cell, column) =>
        hasName(splitWords(cell), "className", "description") || (cells.length > 1 && isAboveNumbers(cell, column)),
    );
}

/** A list of names or of records, or a map from name to description, from number to name or from name to number. */
function jsonToTable(value: unknown): ClassTable {
  const cellOf = (cell: unknown): string => (/string|number|boolean/.test(typeof cell) ? String(cell).trim() : "");
  if (isObject(value)) {
    const entries = Object.entries(value);
    // As in { "names": [...] }, or a model's config.json.
    const lists = Object.values(value).filter(Array.isArray);
    const inner: unknown = Reflect.get(value, "id2label") ?? (lists.length === 1 ? lists[0] : undefined);
    if (inner) return jsonToTable(inner);
    if (entries.every(([, part]) => isObject(part)))
      return jsonToTable(
        entries.map(([key, part]) => ({ [INTEGER.test(key) ? "label" : "name"]: key, ...(part as object) })),
      );
    if (lists.length > 0 && lists.length < entries.length)
      throw new InputError("it holds several lists. Keep only that of the classes.");
    return { header: [], rows: entries.map((entry) => entry.map(cellOf)) };
  }
  const list: unknown[] = [value].flat();
  const header = [...new Set(list.filter(isObject).flatMap((record) => Object.keys(record)))];
  const cellsOf = (entry: unknown): unknown[] =>
    isObject(entry) ? header.map((key): unknown => Reflect.get(entry, key)) : [entry].flat();
  return { header, rows: list.map((entry) => cellsOf(entry).map(cellOf)) };
}

/** A column of whole numbers has the labels. With no header, the first other has the names, and the next the descriptions. */
function toClasses({ header, rows }: ClassTable): Class[] {
  const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const columns = times(width, (index) => ({
    words: splitWords(header[index] ?? ""),
    cells: rows.map((cells) => cells[index] ?? ""),
  })).filter(({ cells }) => cells.some(Boolean));
  const numbered = columns.filter(({ cells }) => columns.length > 1 && cells.every((cell) => INTEGER.test(cell)));
  const texts = columns.filter((column) => !numbered.includes(column));
  const [described] = filterByName("description", texts);
  const names = filterByName("className", texts)[0] ?? texts.find((column) => column !== described) ?? described;
  const others = texts.filter((column) => column !== names);
  const descriptions = header.length > 0 ? others.find((column) => column === described) : others[0];
  const labels = header.length > 0 ? filterByName("classLabel", [...numbered, ...others])[0] : numbered[0];
  return rows.map((_, row) => {
    const [description, label] = [descriptions?.cells[row], labels?.cells[row]];
    return { name: names?.cells[row] ?? "", ...(description && { description }), ...(label && { label }) };
  });
}
