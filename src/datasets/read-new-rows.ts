// Reads a file of rows to be answered. Unlike a dataset, it keeps every row and every cell, to be written out again.
import { InputError } from "../core/errors.ts";
import { counted } from "../core/format-text.ts";
import { at, times } from "../core/lists.ts";
import type { Class, Question } from "../core/question.ts";
import { matchLabels } from "./classes/match-labels.ts";
import { AmbiguousDataError, unknownNameError, withFindings } from "./errors.ts";
import { openFile } from "./files/open-file.ts";
import type { GridRow, NamedBytes, Sheet, Table } from "./files/table.ts";
import { quoted, quoteList } from "./quote-for-messages.ts";
import { needsNoOptions } from "./shapes/answer-forms.ts";
import { buildQuestions } from "./shapes/build-questions.ts";
import { isScalar, type Value } from "./shapes/cells/values.ts";
import { detectMapping } from "./shapes/columns/detect-mapping.ts";
import { hasName, normaliseName, splitWords } from "./shapes/columns/known-names.ts";
import { DataFrame, namesOf, type Row } from "./shapes/data-frame.ts";
import type { ColumnMapping, Mapping } from "./shapes/mapping.ts";
import { checkGuessedHeader, rowsUpToTable } from "./shapes/rows/find-header.ts";
import { fillPassagesDown, joinPassages } from "./shapes/rows/shared-passages.ts";
import { readableTables, tableToRows } from "./shapes/rows/table-to-rows.ts";

/** A separator that no text has. */
const ONE_COLUMN = "\u001f";
const EMPTY = "it is empty";

export interface NewRow {
  /** Such as "row 3". */
  place: string;
  /** As the file has them. There may be fewer than columns. */
  cells: readonly string[];
  /** What the row asks, or a clause that says why it asks nothing. */
  question: Omit<Question, "id" | "gold"> | string;
}

export interface NewRows {
  columns: string[];
  rows: NewRow[];
  /** The names that a mapping can give to the columns, and the one that the questions or texts were read from. */
  names: string[];
  questionColumn: string;
  notes: string[];
}

/** A table's cells, and for each row that is not empty, its fields. */
interface Contents {
  /** The header's row number, if neither the user nor a column's name gave it. */
  guessedHeader?: number;
  isGrid: boolean;
  columns: string[];
  rows: { place: string; cells: readonly string[]; row?: Row }[];
  notes: string[];
}

/** With `classes`, the rows are texts to classify. The `answer` column is only checked for unknown classes. */
export async function readNewRows(file: NamedBytes, given: Mapping, classes?: Class[]): Promise<NewRows> {
  const all = await openFile(file, { ...given, withEmptyRows: true });
  const names = all.flatMap(({ name }) => name ?? []);
  const sheets = all.filter(({ name, hidden }) => (given.sheet === undefined ? !hidden : name === given.sheet));
  if (sheets.length === 0 && given.sheet !== undefined && names.length > 0)
    throw unknownNameError("sheet", given.sheet, names, "--sheet");

  const found: (NewRows & Pick<Sheet, "name">)[] = [];
  const refusals: InputError[] = [];
  for (const sheet of sheets.length > 0 ? sheets : all) {
    try {
      const table = await sheet.read();
      const header = given.header ?? findHeader(table, given, classes);
      if (given.delimiter === undefined && isOneColumn(table, header) && sheet.name === null)
        return await readNewRows(file, { ...given, delimiter: ONE_COLUMN }, classes);
      const contents = readContents(table, header);
      const rows = contents.rows.flatMap(({ row }) => row ?? []);
      if (given.passage?.length !== 0)
        await joinPassages(rows, () => readableTables(all.filter((other) => other !== sheet)));
      found.push({ name: sheet.name, ...toNewRows(contents, new DataFrame(rows), given, classes) });
      // The lists in a JSON file are parts of each other, the likeliest first.
      if (table.kind === "records") break;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error);
    }
  }
  if (found.length === 0) throw at(refusals, 0);
  if (found.length === 1) return at(found, 0);
  const fitting = found.map(({ name }) => name ?? "");
  throw new AmbiguousDataError(
    `more than one of its tables has rows to answer: ${quoteList(fitting)}.`,
    "Choose with --sheet.",
    { preview: { sheets: fitting, columns: [], rows: [] } },
  );
}

/** The number of the row that names the questions' column. Texts have no options by which to tell a header. */
function findHeader(table: Table, { question }: Mapping, classes?: Class[]): number | undefined {
  if (table.kind !== "grid") return undefined;
  // Further down, a cell such as "email" or "text" is data.
  const top = rowsUpToTable(table.rows.filter(isFilled));
  const rowWith = (isName: (cell: string) => boolean): number | undefined =>
    top.find(({ cells }) => cells.some(isName))?.number;
  const named =
    question && rowWith((cell) => normaliseName(cell) === (normaliseName(question) || null) || cell === question);
  return named || (classes && rowWith((cell) => hasName(splitWords(cell), "text")));
}

/** Whether a file of one column was split at the punctuation in its texts. */
function isOneColumn(table: Table, header: number | undefined): boolean {
  if (table.kind !== "grid") return false;
  const isSplit = table.rows.some(({ cells }) => cells.length > 1);
  return isSplit && table.rows.find(({ number }) => number === header)?.cells.length === 1;
}

function readContents(table: Table, wantedHeader: number | undefined): Contents {
  if (table.kind === "records") {
    const { rows } = tableToRows(table);
    const columns = new Set<string>();
    for (const { fields } of rows) for (const name of fields.keys()) columns.add(name);
    const cellsOf = ({ fields }: Row): string[] => Array.from(columns, (name) => asCell(fields.get(name) ?? null));
    const read = rows.map((row) => ({ place: row.place, cells: cellsOf(row), row }));
    return { isGrid: false, columns: [...columns], rows: read, notes: table.notes };
  }

  const filled = table.rows.filter(isFilled);
  const { rows: body, header = 0 } = tableToRows({ ...table, rows: filled }, wantedHeader);
  if (body.length === 0) return { isGrid: true, columns: [], rows: [], notes: [] };
  const skipped = filled.length - body.length;
  const first = header > 0 ? header + 1 : at(filled, skipped).number;
  const rows: Contents["rows"] = times((table.rows.at(-1)?.number ?? 0) - first + 1, (index) => {
    return { place: `row ${first + index}`, cells: [] };
  });
  for (const [index, row] of body.entries()) {
    const { number, cells } = at(filled, skipped + index);
    rows[number - first] = { place: row.place, cells, row };
  }
  const names = header > 0 ? at(filled, skipped - 1).cells : [];
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean) + 1), names.length);
  const titles = skipped - Number(header > 0);
  return {
    isGrid: true,
    guessedHeader: wantedHeader === undefined ? header : 0,
    columns: times(width, (column) => names[column] ?? `column ${column + 1}`),
    rows,
    notes: [
      ...table.notes,
      ...(titles > 0 ? [`The output leaves out ${counted(titles, "row")} above the table.`] : []),
    ],
  };
}

function isFilled({ cells }: GridRow): boolean {
  return cells.some((cell) => cell.trim() !== "");
}

/** A list or a record is written as JSON. */
function asCell(value: Value): string {
  if (isScalar(value)) return String(value ?? "");
  return JSON.stringify(value, (_, part: unknown): unknown => (part instanceof Map ? Object.fromEntries(part) : part));
}

function toNewRows(
  { isGrid, guessedHeader = 0, columns, rows, notes }: Contents,
  frame: DataFrame,
  given: Mapping,
  classes?: Class[],
): NewRows {
  const [first] = frame.rows;
  if (!first) throw new InputError("it has no rows to answer.");
  if (frame.validRows.length === 0) throw noUsableRowError(first.place, first.fault ?? EMPTY);
  const names = namesOf(frame.columns);
  try {
    const form = classes ? "class" : needsNoOptions(given.answerAs) ? given.answerAs : undefined;
    if (form === "class" && !classes) throw new InputError("its classes are not known. List them (--classes).");
    // Naming the key's column keeps it from being taken for a text or an option.
    const key = (given.answer ?? []).filter((name) => names.includes(name));
    const detected = detectMapping(frame, {
      ...given,
      answer: form ? key : [],
      answerAs: form,
      id: null,
      rationale: null,
    });
    if (detected.mapping.answerAs === "right-option")
      throw new InputError(
        "its columns keep the wrong options apart from the right one. Name them all (--option-columns).",
      );
    const mapping = { ...detected.mapping, answer: [], answerAs: form };
    const inherited = fillPassagesDown(frame, mapping, isGrid);
    const questions = classes ? readTexts(frame, mapping, classes) : readQuestions(frame, mapping);
    const read = rows.map(({ place, cells, row }) => ({
      place,
      cells,
      question: (row && questions.get(row)) ?? EMPTY,
    }));
    const blanks = read.flatMap(({ place, question }) =>
      typeof question === "string" ? [[place, question] as const] : [],
    );
    if (blanks.length === read.length) throw noUsableRowError(...at(blanks, 0));
    const unknown = classes ? key.flatMap((name) => describeUnknownClasses(frame, name, classes)) : [];
    const doubts = classes ? checkGuessedHeader(guessedHeader, mapping) : [];
    return {
      columns,
      rows: read,
      names,
      questionColumn: mapping.question,
      notes: [...notes, ...doubts, ...inherited, ...unknown],
    };
  } catch (error) {
    throw withFindings(error, { preview: { sheets: [], columns: names, rows: [] } });
  }
}

function noUsableRowError(place: string, reason: string): InputError {
  return new InputError(`it has no row to answer. In ${place}, ${reason}.`);
}

function readTexts(frame: DataFrame, mapping: ColumnMapping, classes: Class[]): Map<Row, NewRow["question"]> {
  const options = classes.map(({ name }) => name);
  const parts = [...mapping.passage, mapping.question].map((name) => frame.column(name, "The mapping"));
  const subjects = mapping.subject === null ? null : frame.column(mapping.subject, "The mapping");
  return new Map(
    frame.rows.map((row) => {
      const texts = parts.map(({ textAt }) => textAt(row));
      const stem = texts.filter(Boolean).join("\n\n");
      const subject = subjects?.textAt(row) || null;
      return [row, row.fault ?? (stem === "" ? "its text is blank" : { stem, options, subject, classes })];
    }),
  );
}

function readQuestions(frame: DataFrame, mapping: ColumnMapping): Map<Row, NewRow["question"]> {
  const { questions, leftOut } = buildQuestions(frame, mapping);
  const reasons = new Map(leftOut.map(({ place, reason }) => [place, reason]));
  const read = new Map<Row, NewRow["question"]>(frame.rows.map((row) => [row, reasons.get(row.place) ?? EMPTY]));
  // With no column of ids, a question's id is the number of its row in the frame.
  for (const { id, stem, options, subject } of questions)
    read.set(at(frame.rows, Number(id) - 1), { stem, options, subject });
  return read;
}

function describeUnknownClasses(frame: DataFrame, column: string, classes: readonly Class[]): string[] {
  const labels = frame.validRows.map(frame.column(column, "The mapping").textAt).filter(Boolean);
  const { indices } = matchLabels(labels, classes);
  const unknown = labels.filter((label) => !indices.has(label));
  if (unknown.length === 0) return [];
  return [
    `In ${counted(unknown.length, "row")}, ${quoted(column)} has an unknown class, such as ${quoted(at(unknown, 0))}. ` +
      `An answer is always one of the ${classes.length} known classes.`,
  ];
}
