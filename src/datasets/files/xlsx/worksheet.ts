import { at, range } from "../../../core/lists.ts";
import { limitCounter } from "../../../io/limit-counter.ts";
import { checkCells, checkRows, checkUnpackedSize } from "../limits.ts";
import type { Table } from "../table.ts";
import { createTextCollector, DAYS_TO_1904, unescapeExcelText } from "./cell-text.ts";
import { visitXml } from "./xml.ts";

/** The data that all sheets of a workbook share. */
export interface WorkbookData {
  strings: string[];
  showNumber: (value: number, style: number) => string;
  from1904: boolean;
}

interface StoredCell {
  column: number;
  type: string;
  style: number;
  hasFormula: boolean;
  value: string;
}

/** Only the non-empty cells, keyed by zero-based column. */
interface SparseRow {
  number: number;
  cells: Map<number, string>;
  fault?: string;
}

/** In a sheet wider than this, empty columns are removed, since one distant cell would widen every row. */
const MAX_SPARSE_WIDTH = 256;
const MS_PER_DAY = 86_400_000;
const SERIAL_OF_1970 = 25_569;

export function readWorksheet(xml: Uint8Array, shared: WorkbookData): Table {
  const { rows, merges } = readCells(xml, shared);
  repeatMerged(rows, merges);

  const used = new Set<number>();
  // A shared string or a merge can repeat one long text in every row.
  const countText = limitCounter(checkUnpackedSize);
  for (const { cells } of rows) {
    for (const [column, text] of cells) {
      used.add(column);
      countText(text.length);
    }
  }
  const filled = [...used].sort((a, b) => a - b);
  const width = (filled.at(-1) ?? -1) + 1;
  const columns = width > MAX_SPARSE_WIDTH ? filled : range(width);
  checkCells(rows.length * columns.length);
  const grid = rows.map((row) => ({ ...row, cells: columns.map((column) => row.cells.get(column) ?? "") }));
  return { kind: "grid", rows: grid, notes: [] };
}

function readCells(xml: Uint8Array, shared: WorkbookData): { rows: SparseRow[]; merges: string[] } {
  const rows: SparseRow[] = [];
  const merges: string[] = [];
  const rich = createTextCollector();
  const countCells = limitCounter(checkCells);
  let row: SparseRow = { number: 0, cells: new Map() };
  let cell: StoredCell = { column: -1, type: "n", style: 0, hasFormula: false, value: "" };
  let inValue = false;

  visitXml(xml, {
    open(name, attribute) {
      // A row or cell with no address follows the previous row or cell.
      if (name === "row") {
        row = { number: Number(attribute("r") ?? row.number + 1), cells: new Map() };
        cell.column = -1;
      } else if (name === "c") {
        const address = attribute("r");
        const column = address === undefined ? cell.column + 1 : parseCellAddress(address).column;
        const style = Number(attribute("s") ?? 0);
        cell = { column, type: attribute("t") ?? "n", style, hasFormula: false, value: "" };
      } else if (name === "v") inValue = true;
      else if (name === "f") cell.hasFormula = true;
      else if (name === "mergeCell") merges.push(attribute("ref") ?? "");
      else rich.open(name, attribute);
    },
    text(text) {
      if (inValue) cell.value += text;
      else rich.text(text);
    },
    close(name) {
      if (name === "v") inValue = false;
      else if (name === "c") {
        const text = rich.take() || displayText(cell, shared);
        const fault = faultOf(cell, text);
        if (fault !== undefined) row.fault ??= `cell ${columnLetters(cell.column)}${row.number} ${fault}`;
        if (text === "") return;
        countCells(1);
        row.cells.set(cell.column, text);
      } else if (name !== "row") rich.close(name);
      else if (row.fault !== undefined || [...row.cells.values()].some((text) => text.trim() !== "")) {
        checkRows(rows.push(row));
      }
    },
  });
  return { rows: rows.sort((a, b) => a.number - b.number), merges };
}

function displayText({ type, style, value }: StoredCell, { strings, showNumber, from1904 }: WorkbookData): string {
  if (value === "") return "";
  if (type === "s") return at(strings, Number(value));
  if (type === "b") return value === "1" || value === "true" ? "TRUE" : "FALSE";
  const number =
    type === "d" ? toSerialDate(value) - (from1904 ? DAYS_TO_1904 : 0) : type === "n" ? Number(value) : NaN;
  return Number.isNaN(number) ? unescapeExcelText(value) : showNumber(number, style);
}

/** Converts an ISO date or time to Excel's serial day number. The text has no time zone, so it is read as UTC. */
function toSerialDate(iso: string): number {
  const dated = /^\d{4}-/.test(iso) ? iso : `1899-12-30T${iso.replace("T", "")}`;
  return Date.parse(dated.includes("T") ? dated.replace(/Z?$/, "Z") : dated) / MS_PER_DAY + SERIAL_OF_1970;
}

function faultOf({ type, hasFormula }: StoredCell, text: string): string | undefined {
  if (type === "e") return `shows the error ${text}`;
  if (!hasFormula || text !== "" || type === "str" || type === "s") return undefined;
  return "has a formula with no saved result (open the workbook in a spreadsheet and save it)";
}

/** Copies a vertically merged cell's text to each non-empty row that the cell spans. */
function repeatMerged(rows: SparseRow[], merges: string[]): void {
  const indexes = new Map(rows.map(({ number }, index) => [number, index]));
  const countCells = limitCounter(checkCells);
  for (const merge of merges) {
    const [from = "", to = from] = merge.split(":");
    const [{ row: top, column }, { row: bottom }] = [parseCellAddress(from), parseCellAddress(to)];
    const first = indexes.get(top);
    const text = first === undefined ? undefined : at(rows, first).cells.get(column);
    if (first === undefined || text === undefined) continue;
    for (let index = first + 1; (rows[index]?.number ?? Infinity) <= bottom; index++) {
      countCells(1);
      at(rows, index).cells.set(column, text);
    }
  }
}

/** "C7" is row 7, column 2. */
function parseCellAddress(address: string): { row: number; column: number } {
  const [, letters = "", digits] = /^\$?([A-Z]{0,3})\$?(\d*)/.exec(address.toUpperCase()) ?? [];
  let column = 0;
  for (const letter of letters) column = 26 * column + letter.charCodeAt(0) - 64;
  return { row: Number(digits), column: column - 1 };
}

function columnLetters(column: number): string {
  return column < 0 ? "" : columnLetters(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));
}
