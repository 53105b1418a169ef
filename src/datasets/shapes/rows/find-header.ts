import { at, commonest } from "../../../core/lists.ts";
import { AmbiguousDataError } from "../../errors.ts";
import type { GridRow } from "../../files/table.ts";
import { quoted } from "../../quote-for-messages.ts";
import { mostly, wordCount } from "../cells/values.ts";
import { answerRank, hasName, hasWord, filterByName, splitWords } from "../columns/known-names.ts";
import { isOptionSeries, findSeries } from "../columns/numbered-series.ts";
import type { ColumnMapping } from "../mapping.ts";

/** How many leading rows are searched. Titles, instructions and export details take fewer. */
const SEARCHED_ROWS = 40;
/** The question, the options and the answer. */
const ALL_ROLES = 3;
/** The most words that a column name can have. */
const MAX_NAME_WORDS = 6;

const ANSWER_LIKE = [/^\(?[a-z][.)]?$/i, /^\d$/];

/** The index of the first row of the table, under any titles, and whether that row is a header. */
export function findTableStart(rows: readonly GridRow[]): { index: number; isHeader: boolean } {
  const top = rows.slice(0, SEARCHED_ROWS);
  const roles = top.map(countNamedRoles);
  const most = Math.max(...roles);
  const named = roles.indexOf(most);
  if (most === ALL_ROLES) return { index: named, isHeader: true };

  // Names alone can mislead: options such as "Vitamin A" to "Vitamin D", or "right" and "wrong", look like a header.
  const first = rowsUpToTable(top).length - 1;
  const isNamed = most === 2 && !at(top, named).cells.some(isQuestionText);
  const index = isNamed ? named : first;
  const body = rows.slice(index + 1, index + SEARCHED_ROWS);
  const { cells } = at(top, index);
  for (const pattern of ANSWER_LIKE) {
    const fits = (row: readonly string[], column: number): boolean => pattern.test(row[column]?.trim() ?? "");
    const column = cells.findLastIndex((_, column) => mostly(body, (row) => fits(row.cells, column)));
    if (column < 0) continue;
    if (!fits(cells, column)) return { index, isHeader: true };
    // Under a header of A to D, one-digit options are not answers.
    const isHeader = isNamed && named === first && filterByName("question", namesIn(at(top, index))).length > 0;
    return { index: isHeader ? index : first, isHeader };
  }
  // A row with a question mark, or that repeats an option as its answer, is a question.
  const texts = cells.map((cell) => cell.trim()).filter(Boolean);
  const isQuestion = texts.some((text) => /[?？]/.test(text)) || new Set(texts).size < texts.length;
  return { index, isHeader: isNamed || !(isQuestion || isTextToClassify(cells, rows.slice(index + 1))) };
}

/** Any titles, and then the first row that fills most of the table's width. */
export function rowsUpToTable(rows: readonly GridRow[]): GridRow[] {
  const top = rows.slice(0, SEARCHED_ROWS);
  if (top.length === 0) return [];
  const width = commonest(top.map(countFilled));
  return top.slice(
    0,
    Math.max(
      top.findIndex((row) => 2 * countFilled(row) > width),
      0,
    ) + 1,
  );
}

/** Whether a row is a sentence alone, or a text beside a label that later rows have too. */
function isTextToClassify(cells: readonly string[], later: readonly GridRow[]): boolean {
  const texts = cells.filter((cell) => cell.trim() !== "");
  const unnamed = texts.filter((text) => !hasName(splitWords(text), "text"));
  const hasSentence = unnamed.some(isSentence);
  if (texts.length === 1) return hasSentence;
  const differing = later.filter((row) => cells.some((cell, column) => row.cells[column] !== cell));
  const recurs = (cell: string, column: number): boolean =>
    texts.includes(cell) && differing.some((row) => row.cells[column] === cell);
  return (hasSentence || (texts.length === 2 && unnamed.length === 2)) && cells.some(recurs);
}

/**
 * A text with a label of its own looks like a header. For a classification set whose header was only guessed, this throws
 * if both names look like data, and returns a note if one does.
 */
export function checkGuessedHeader(header: number, { question, answer: [label = ""] }: ColumnMapping): string[] {
  const [text, name] = [splitWords(question), splitWords(label)];
  if (header === 0 || hasName(text, "text", "question")) return [];
  const doubts = [isSentence(question), !hasName(name, "class") && answerRank(name) === null];
  const problem = `row ${header} (${quoted(question)}) may name the columns, or be a text to classify.`;
  if (doubts.every(Boolean))
    throw new AmbiguousDataError(`its ${problem}`, `Give --header-row ${header} or --header-row none.`);
  return doubts.includes(true)
    ? [`Its ${problem} It is read as their names (--header-row none reads it as a text).`]
    : [];
}

function isSentence(text: string): boolean {
  return wordCount(text) > 2;
}

function countNamedRoles(row: GridRow): number {
  const names = namesIn(row);
  const question = names.some(({ words }) => hasName(words, "question") || hasWord(words, "question"));
  const hasList = names.some(({ words }) => hasName(words, "options") || hasWord(words, "wrong"));
  const options = hasList || findSeries(names).some(isOptionSeries);
  const answer = names.some(({ words }) => answerRank(words) !== null);
  return [question, options, answer].filter(Boolean).length;
}

function namesIn({ cells }: GridRow): { words: string[] }[] {
  return cells
    .filter((cell) => !isQuestionText(cell))
    .map((cell) => ({ words: splitWords(cell) }))
    .filter(({ words }) => words.length <= MAX_NAME_WORDS);
}

/** Whether the cell is a real question, and not a column name such as "Correct?" or "Is correct?". */
function isQuestionText(cell: string): boolean {
  return /[?？]$/.test(cell.trim()) && isSentence(cell);
}

function countFilled({ cells }: GridRow): number {
  return cells.filter((cell) => cell.trim() !== "").length;
}
