// Writes the user's own rows back, each with its answer.
import { counted } from "../core/format-text.ts";
import { at, uniqueNames } from "../core/lists.ts";
import { quoted } from "../datasets/quote-for-messages.ts";
import type { NewRows } from "../datasets/read-new-rows.ts";
import { escapeFormula, MAX_CELL_LENGTH, writeCsv } from "./csv.ts";

const ADDED_COLUMNS = ["answer", "runner_up", "confidence"];
/** A signed number, such as -5, -$1,200.50, +3% or -2e-5. No spreadsheet takes it for a formula. */
const NUMBER = /^\s*[+-]\p{Sc}?[\d.,]*\d(e[+-]?\d+)?(\s?[%\p{Sc}])?\s*$/iu;

export interface RowAnswer {
  answer: string | null;
  runnerUp: string | null;
  confidence: number | null;
}

/** `answers` has one for each row. A column of the file is never changed, unless it is empty and has an added one's name. */
export function writeAnsweredRows(
  { columns, rows }: Pick<NewRows, "columns" | "rows">,
  answers: readonly RowAnswer[],
  decimalComma = false,
): { content: Blob; notes: string[] } {
  const header = [...columns];
  const notes: string[] = [];
  const places = ADDED_COLUMNS.map((name) => {
    const place = columns.indexOf(name);
    if (place >= 0 && rows.every(({ cells }) => !cells[place]?.trim())) return place;
    const unique = at(uniqueNames([...header, name]), header.length);
    if (unique !== name) notes.push(`The file has a column ${quoted(name)}, so the new one is ${quoted(unique)}.`);
    return header.push(unique) - 1;
  });
  const long = rows.filter(({ cells }) => cells.some(({ length }) => length > MAX_CELL_LENGTH)).length;
  if (long > 0)
    notes.push(`In ${counted(long, "row")} a cell is too long for Excel, which would break the row in two.`);

  function* lines(): Generator<string[]> {
    yield header.map(asCell);
    for (const [index, { cells }] of rows.entries()) {
      const { answer, runnerUp, confidence } = at(answers, index);
      const added = [answer, runnerUp, confidence?.toFixed(4).replace(".", decimalComma ? "," : ".")];
      yield header.map((_, column) =>
        asCell((places.includes(column) ? added[places.indexOf(column)] : cells[column]) ?? ""),
      );
    }
  }
  return { content: writeCsv(lines(), decimalComma), notes };
}

function asCell(text: string): string {
  return NUMBER.test(text) ? text : escapeFormula(text);
}
