// Writes CSV that spreadsheets open correctly, without running any cell as a formula.
import Papa from "papaparse";
import { uniqueNames } from "../core/lists.ts";

type Cell = string | number | null | undefined;
export type Column<Row> = [name: string, cell: (row: Row) => Cell];

/** Without this mark, Excel reads the file in the system's legacy code page. */
const BYTE_ORDER_MARK = "\uFEFF";
/** Some spreadsheets trim a cell, or convert full-width signs to ASCII, before they look for a formula. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
/** A negative number as a spreadsheet would show it, such as the option "-5". */
const NEGATIVE = /^-(?!0$)(0|[1-9]\d{0,9})(\.\d{0,4}[1-9])?$/;
/** Excel holds 32,767 characters in a cell, and spills the rest into a row of its own. */
export const MAX_CELL_LENGTH = 32_000;

/** A column whose name is taken gets `#2`. */
export function toCsv<Row>(columns: readonly Column<Row>[], rows: readonly Row[], decimalComma = false): Blob {
  const formatCell = (cell: Cell): string => {
    const value = typeof cell === "string" && NEGATIVE.test(cell) ? Number(cell) : (cell ?? "");
    return typeof value === "string" ? escapeText(value) : String(value).replace(".", decimalComma ? "," : ".");
  };
  const lines = rows.map((row) => columns.map(([, cell]) => formatCell(cell(row))));
  return writeCsv([uniqueNames(columns.map(([name]) => name)).map(escapeText), ...lines], decimalComma);
}

/** The cells must have been through `escapeFormula`, unless they are numbers. */
export function writeCsv(rows: Iterable<string[]>, decimalComma: boolean): Blob {
  // By default LibreOffice splits at commas, semicolons and tabs alike. A decimal comma stays unquoted.
  const quotes = (cell: string): boolean => /[;\t]|,\D/.test(cell);
  const line = (cells: string[]): string =>
    `${Papa.unparse([cells], { delimiter: decimalComma ? ";" : ",", quotes })}\r\n`;
  return new Blob([BYTE_ORDER_MARK, ...Array.from(rows, line)], { type: "text/csv" });
}

export function escapeFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

function escapeText(text: string): string {
  return escapeFormula(text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH).toWellFormed()}…` : text);
}
