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
import type { NamedBytes } from "../files/table.ts";
import { textOf } from "../shapes/cells/values.ts";
import { filterByName, hasName, splitWords } from "../shapes/columns/known-names.ts";
import { parseClassLines } from "./class-lines.ts";
import { parseClasses } from "./check-classes.ts";

/** How many leading rows are searched for the header. */
const SEARCHED_ROWS = 5;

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
  const isName = (cell: string): boolean => hasName(splitWords(cell), "className", "description");
  const place = rows.slice(0, SEARCHED_ROWS).findIndex((cells) => cells.some(isName));
  return { header: rows[place] ?? [], rows: rows.slice(place + 1) };
}

/** A list of names or of records, or a map from name to description, from number to name or from name to number. */
function jsonToTable(value: unknown): ClassTable {
  const cellOf = (cell: unknown): string => (/string|number|boolean/.test(typeof cell) ? String(cell).trim() : "");
  if (isObject(value)) {
    const entries = Object.entries(value);
    // As in { "names": [...] }, or a model's config.json.
    const [, inner] = entries.find(([key, part]) => key === "id2label" || Array.isArray(part)) ?? [];
    return inner ? jsonToTable(inner) : { header: [], rows: entries.map((entry) => entry.map(cellOf)) };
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
  const numbered = columns.filter(
    ({ cells }) => columns.length > 1 && cells.every((cell) => /^-?\d+(\.0+)?$/.test(cell)),
  );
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
