// Reads questions from files: chooses the table, detects its columns and builds the questions.
import { InputError } from "../core/errors.ts";
import { counted } from "../core/format-text.ts";
import { at } from "../core/lists.ts";
import type { Class } from "../core/question.ts";
import { formatLeftOut } from "./check-up.ts";
import { AmbiguousDataError, type TablePreview, unknownNameError, withErrorPrefix, withFindings } from "./errors.ts";
import { openFile } from "./files/open-file.ts";
import type { NamedBytes, Sheet } from "./files/table.ts";
import type { ParsedDataset } from "./parsed-dataset.ts";
import { quoted, quoteList } from "./quote-for-messages.ts";
import { buildQuestions } from "./shapes/build-questions.ts";
import { isScalar } from "./shapes/cells/values.ts";
import { detectMapping, kindOfTable } from "./shapes/columns/detect-mapping.ts";
import { DataFrame, namesOf, type Row } from "./shapes/data-frame.ts";
import type { Mapping } from "./shapes/mapping.ts";
import { checkGuessedHeader } from "./shapes/rows/find-header.ts";
import { MERGED_NOTE, mergeOptionRows } from "./shapes/rows/merge-option-rows.ts";
import { fillPassagesDown, joinPassages } from "./shapes/rows/shared-passages.ts";
import { readableTables, tableToRows } from "./shapes/rows/table-to-rows.ts";
import type { Network } from "./sources/fetch-file.ts";
import { subjectOfFile } from "./sources/mmlu-subjects.ts";
import { hasSweBenchColumns } from "./sources/swe-mc/columns.ts";

const PREVIEW_ROWS = 4;
const PREVIEW_CHARACTERS = 200;

/** Natural Questions as "Lost in the Middle" publishes it: the options are passages. */
const PASSAGES_COLUMN = "ctxs";
const PASSAGES_INSTRUCTION =
  "The following are questions, each with several documents as its options. Choose the document that answers the " +
  "question. Your output should only include options, and nothing else.";

interface ChosenTable {
  rows: Row[];
  notes: string[];
  sheets: string[];
  /** The table's sheet name and header row. */
  mapping: Mapping;
}

/** Several files are shards of one dataset. A bad row is left out and reported, and the rest are read. */
export async function readQuestions(
  files: readonly NamedBytes[],
  wanted: Mapping,
  network: Network,
  classes?: Class[],
): Promise<ParsedDataset & { preview: TablePreview }> {
  const given: Mapping = classes ? { ...wanted, answerAs: "class" } : wanted;
  const parts: ChosenTable[] = [];
  for (const file of files) parts.push(await (files.length > 1 ? readShard : readTable)(file, given));
  const frame = new DataFrame(parts.flatMap(({ rows }) => rows));
  const { sheets, mapping: found } = at(parts, 0);
  // If the shards differ in sheet or header row, neither is stored, so each is detected again on the next read.
  const isSameInAll = parts.every(({ mapping }) => JSON.stringify(mapping) === JSON.stringify(found));
  const mapping = { ...given, ...(isSameInAll && found) };
  const findings = { mapping, preview: buildPreview(frame, sheets) };
  try {
    const guessedHeader = given.header === undefined ? (found.header ?? 0) : 0;
    const contents = await parseDataset(frame, mapping, guessedHeader, network, classes);
    const notes = [...new Set(parts.flatMap((part) => part.notes)), ...contents.notes];
    return { ...contents, notes, preview: findings.preview };
  } catch (error) {
    throw withFindings(error, findings);
  }
}

async function parseDataset(
  frame: DataFrame,
  given: Mapping,
  guessedHeader: number,
  network: Network,
  classes?: Class[],
): Promise<ParsedDataset> {
  if (frame.rows.length === 0) throw new AmbiguousDataError("it has no rows of questions.", "Check the file.");
  let contents: ParsedDataset;
  if (hasSweBenchColumns(frame) && given.question === undefined) {
    const { readInstances } = await import("./sources/swe-mc/read-instances.ts");
    contents = await readInstances(frame, given, network);
  } else if (frame.sample.length === 0) {
    const leftOut = frame.rows.map(({ place, fault = "" }) => ({ place, reason: fault }));
    contents = { questions: [], mapping: given, leftOut, notes: [], instruction: null };
  } else {
    const { mapping, notes, unused, hasClassColumn } = detectMapping(frame, given);
    if (hasClassColumn) notes.push(...checkGuessedHeader(guessedHeader, mapping));
    notes.push(...fillPassagesDown(frame, mapping, given.header !== undefined));
    const read =
      mapping.answerAs === "class"
        ? (await import("./shapes/build-classification.ts")).buildClassification(frame, mapping, classes)
        : buildQuestions(frame, mapping);
    const instruction = mapping.options[0] === PASSAGES_COLUMN ? PASSAGES_INSTRUCTION : null;
    contents = { ...read, mapping: { ...given, ...mapping }, notes: [...notes, ...read.notes], unused, instruction };
  }
  if (contents.questions.length > 0) return contents;
  const why = formatLeftOut(contents.leftOut, 3).join(" ");
  throw new AmbiguousDataError(`it has no usable question. ${why}`.trim(), "", { mapping: contents.mapping });
}

/** Errors and row locations name the file. */
async function readShard(file: NamedBytes, given: Mapping): Promise<ChosenTable> {
  const table = await withErrorPrefix(file.name, () => readTable(file, given));
  return { ...table, rows: table.rows.map((row) => ({ ...row, place: `${file.name}, ${row.place}` })) };
}

async function readTable(file: NamedBytes, given: Mapping): Promise<ChosenTable> {
  const all = await openFile(file, given);
  const part = await chooseTable(all, file, given);
  const others = all.filter(({ name }) => name !== (part.mapping.sheet ?? null));
  if (given.passage?.length !== 0) {
    await joinPassages(part.rows, () => readableTables(others)).catch((error: unknown) => {
      throw withFindings(error, { preview: buildPreview(new DataFrame(part.rows), part.sheets) });
    });
  }
  return part;
}

async function chooseTable(all: readonly Sheet[], file: NamedBytes, given: Mapping): Promise<ChosenTable> {
  const sheets = all.flatMap(({ name }) => name ?? []);
  const read = async (sheet: Sheet): Promise<ChosenTable> => {
    const table = await sheet.read();
    const { rows: written, header } = tableToRows(table, given.header);
    const merged = given.answerAs === "class" ? null : mergeOptionRows(written, given);
    const rows = merged ?? written;
    const subject = header === 0 ? subjectOfFile(sheet.name ?? file.name) : null;
    if (subject !== null) for (const { fields } of rows) fields.set("subject", subject);
    const mapping = { ...(sheet.name !== null && { sheet: sheet.name }), ...(header !== undefined && { header }) };
    const titles = header === 0 ? table.rows.length - written.length : 0;
    const notes = [
      ...table.notes,
      ...(titles > 0 ? [`Left out as a title: ${counted(titles, "row")} above the table.`] : []),
      ...(merged ? [MERGED_NOTE] : []),
    ];
    return { rows, notes, sheets, mapping };
  };
  const findings = { preview: { sheets, columns: [], rows: [] } };

  if (given.sheet !== undefined) {
    const wanted = given.sheet;
    const sheet = all.find(({ name }) => name === wanted) ?? all.find(({ name }) => name?.endsWith(`/${wanted}`));
    if (sheet) return read(sheet);
    if (sheets.length > 0) throw unknownNameError("sheet", wanted, sheets, "--sheet", findings);
  }

  const visible = all.filter(({ hidden }) => !hidden);
  if (visible.length === 1) return read(at(visible, 0));
  let largest: ChosenTable | undefined;
  let refusal: InputError | undefined;
  const usable: ChosenTable[] = [];
  // A sheet of marks or notes beside the questions can look like a classification set, so these come second.
  const classified: ChosenTable[] = [];
  const refuseSeveral = (tables: readonly ChosenTable[]): void => {
    if (tables.length < 2) return;
    const names = tables
      .slice(0, 2)
      .map(({ mapping }) => quoted(mapping.sheet ?? ""))
      .join(" and ");
    throw new AmbiguousDataError(
      `more than one of its tables holds questions, such as ${names}.`,
      `Choose with --sheet, from ${quoteList(sheets)}.`,
      findings,
    );
  };
  for (const sheet of visible) {
    if (usable.some(({ mapping }) => sheet.name?.startsWith(`${mapping.sheet ?? ""}.`))) continue;
    // An archive may hold unreadable files beside its questions.
    const part = await read(sheet).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      refusal ??= new InputError(`${sheet.name ?? file.name}: ${error.message}`);
    });
    if (!part) continue;
    if (part.rows.length > (largest?.rows.length ?? -1)) largest = part;
    const kind = kindOfTable(new DataFrame(part.rows));
    if (kind === "classification" && sheet.name !== null) classified.push(part);
    if (kind !== "questions") continue;
    // The unnamed table is a whole JSON object, which includes every list inside it.
    if (sheet.name === null) return part;
    usable.push(part);
    refuseSeveral(usable);
  }
  if (usable.length === 0) refuseSeveral(classified);
  const part = usable[0] ?? classified[0] ?? (refusal ? undefined : largest);
  if (part) return part;
  const advice = `Name one with --sheet, from ${quoteList(sheets)}.`;
  throw refusal ?? new AmbiguousDataError("it has no visible table.", advice, findings);
}

function buildPreview({ columns, validRows }: DataFrame, sheets: string[]): TablePreview {
  const top = validRows.slice(0, PREVIEW_ROWS);
  const cellsOf = (row: Row): string[] =>
    columns.map(({ get, textAt }) => {
      const text = textAt(row).slice(0, PREVIEW_CHARACTERS);
      return isScalar(get(row)) ? text : text.replaceAll("\n", " · ");
    });
  return { sheets, columns: namesOf(columns), rows: top.map(cellsOf) };
}
