import Papa from "papaparse";
import { InputError } from "../../../core/errors.ts";
import { at, groupBy, mean } from "../../../core/lists.ts";
import { checkCells, checkRows } from "../limits.ts";
import type { GridRow } from "../table.ts";
import { type Dialect, normaliseQuotes, usesQuoting } from "./normalise-quotes.ts";

/** Each candidate's score bonus, which is larger for characters that are rare in prose. */
const DELIMITERS = { ",": 0, ";": 0.02, "|": 0.01, "\t": 0.3 };
/** A candidate delimiter inside a cell, other than prose punctuation or a decimal comma. */
const LEFTOVER = /\t|[;|]\S|(?<!\d),\S|,[^\d\s]/;
const SAMPLE_LENGTH = 131_072;

const SEP_LINE = /^\s*"?sep=(.)"?[,;\t]*\n/i;
const MARKDOWN_RULE = /^\s*(:?-{3,}:?\s*)?$/;

/** Reads CSV, TSV and similar text. Cells stay strings. Line ends must be LF. */
export function readDelimited(whole: string, given?: string, withEmptyRows = false): GridRow[] {
  if (given !== undefined && (given === "" || /["\r\n]/.test(given))) {
    throw new InputError(
      "The separator (--delimiter) cannot be empty, a quote or a line break. Give one such as , or ;",
    );
  }
  // Excel's "sep=" line is hidden in a spreadsheet, so it has no row number.
  const [sepLine = "", stated] = SEP_LINE.exec(whole) ?? [];
  const text = whole.slice(sepLine.length);
  const sample = text.trimStart().slice(0, SAMPLE_LENGTH);
  const dialect = detectDialect(sample, given ?? stated ?? guessDelimiter(sample));
  checkCells(occurrences(text, dialect.delimiter) + occurrences(text, "\n"));

  const rows = parseRows(text, dialect, dialect.delimiter !== "\t" || usesQuoting(text, dialect), withEmptyRows);
  const isRule = ({ cells }: GridRow): boolean => cells.every((cell) => MARKDOWN_RULE.test(cell));
  return dialect.delimiter === "|" ? rows.filter((row) => !isRule(row)) : rows;
}

function parseRows(raw: string, dialect: Dialect, quoting = true, withEmptyRows = false): GridRow[] {
  const { text, strays } = quoting ? normaliseQuotes(raw, dialect) : { text: raw, strays: [] };
  const rows: GridRow[] = [];
  let [number, start, straysSeen] = [0, 0, 0];
  Papa.parse<string[]>(text, {
    delimiter: dialect.delimiter,
    newline: "\n",
    // Papa's fast mode ignores quotes.
    fastMode: !quoting,
    step({ data: cells, meta }) {
      number++;
      const isBlankLine = cells.length === 1 && text.slice(start, meta.cursor).trim() === "";
      start = meta.cursor;
      const before = straysSeen;
      while ((strays[straysSeen] ?? Infinity) < meta.cursor) straysSeen++;
      if (straysSeen > before) rows.push({ number, cells, fault: "it has a quote that is not closed" });
      else if (cells.some((cell) => cell.trim() !== "") || (withEmptyRows && !isBlankLine))
        rows.push({ number, cells });
      checkRows(rows.length);
    },
  });
  return rows;
}

/**
 * Papa Parse's own guess compares only the widths of the first ten rows. Under a title row, it takes decimal commas for
 * the delimiter, and finds no delimiter in a table of two columns.
 */
function guessDelimiter(sample: string): string {
  const scores = Object.entries(DELIMITERS).map(([delimiter, bonus]) => {
    const fit = scoreSplit(parseRows(sample, { delimiter }));
    return { delimiter, score: fit > 0 ? fit + bonus : 0 };
  });
  return scores.reduce((best, other) => (other.score > best.score ? other : best)).delimiter;
}

/** Scores a split: rows should have several cells, equal widths, no leftover delimiters, and a plausible header. */
function scoreSplit(rows: GridRow[]): number {
  const divided = rows.filter(({ cells, fault }) => cells.length > 1 && fault === undefined);
  if (divided.length === 0) return 0;
  const usual = rowsOfCommonestWidth(divided);
  const width = at(usual, 0).cells.length;
  const isClean = (cell: string): boolean => cell[0] !== " " && !LEFTOVER.test(cell);
  const clean = mean(divided.flatMap(({ cells }) => cells.map(isClean).map(Number)));
  const isName = (cell: string): boolean => cell.length <= 40 && !/[,;|\t]/.test(cell);
  const top = rows.slice(0, 10).find(({ cells }) => cells.filter((cell) => cell !== "").length >= Math.min(width, 3));
  const headed = top?.cells.every(isName) ?? false;
  return (divided.length + usual.length / 2) / rows.length + clean / 2 + Number(headed) + Math.min(width, 3) / 5;
}

/** The rows with the most common width. A tie goes to the wider. */
function rowsOfCommonestWidth(rows: GridRow[]): GridRow[] {
  const groups = [...groupBy(rows, ({ cells }) => cells.length)];
  groups.sort(([width, group], [otherWidth, other]) => other.length - group.length || otherWidth - width);
  return groups[0]?.[1] ?? [];
}

function detectDialect(sample: string, delimiter: string): Dialect {
  const cells =
    rowsOfCommonestWidth(parseRows(sample, { delimiter }).filter((row) => row.cells.length > 1))[0]?.cells ?? [];
  return { delimiter, width: cells.length, spaced: cells.slice(1).every((cell) => cell.startsWith(" ")) };
}

function occurrences(text: string, part: string): number {
  let count = 0;
  for (let index = text.indexOf(part); index >= 0; index = text.indexOf(part, index + 1)) count++;
  return count;
}
