// Decides which column holds the answers, and in what form.
import { at, groupBy } from "../../../core/lists.ts";
import { counted } from "../../../core/format-text.ts";
import type { Value } from "../../files/table.ts";
import { AmbiguousDataError } from "../../errors.ts";
import { isUnanswered, matchAnswer, type ReferringForm } from "../cells/match-answer.ts";
import type { Choice } from "../cells/parse-choices.ts";
import type { Column, DataFrame } from "../data-frame.ts";
import { answerRank, hasWord, filterByName } from "./known-names.ts";
import { hasOptions, type OptionReader } from "../cells/option-reader.ts";
import type { Row } from "../rows/table-to-rows.ts";
import { findSeries } from "./numbered-series.ts";
import { quoted } from "../../quote-names.ts";
import { textOf } from "../cells/values.ts";

/** One answer form beats another only if it alone matches over this many times as many rows as the other alone. */
const MARGIN = 3;
/** Two answer columns conflict if they differ in more than this share of rows. */
const MAX_DISAGREEMENT = 0.1;
/** With this many rows for each option, an option is never right by chance in under 1 of 400 datasets. */
const ROWS_PER_OPTION = 6;

const MEANINGS: Record<ReferringForm, string> = {
  label: "the option's label",
  text: "the option's own text",
  "from-0": "a number counted from 0",
  "from-1": "a number counted from 1",
  flags: "true-or-false flags",
};

export interface FoundAnswer {
  columns: Column[];
  form: ReferringForm | undefined;
  notes: string[];
}

interface AnswerSearch {
  frame: DataFrame;
  read: OptionReader;
  /** The answer's columns, if known. Otherwise the columns in `free` are searched. */
  given: Column[] | undefined;
  free: Column[];
  forms: readonly ReferringForm[];
  /** Set if the option columns are a guess. Answers that do not fit then reject the guess, and do not throw. */
  optionsAreGuessed: boolean;
}

const NO_ANSWER: FoundAnswer = { columns: [], form: undefined, notes: [] };

interface ParsedRow {
  row: Row;
  choices: Choice[];
}

/** The result of reading a column in one form. `golds` has each row's option, or null for none or several. */
interface Attempt {
  form: ReferringForm;
  golds: (number | null)[];
  /** The number of rows whose answer matches at least one option. */
  fits: number;
  /** The number of rows whose answer matches exactly one option. */
  singles: number;
}

interface Candidate {
  columns: Column[];
  best: Attempt;
  /** A form that fits about as well, and gives other answers. */
  rival: Attempt | undefined;
  /** Rows that give an answer. */
  answered: ParsedRow[];
}

export function readAnswer(columns: readonly Column[], row: Row): Value | undefined {
  return columns.length > 1 ? columns.map((column) => column.get(row) ?? null) : columns[0]?.get(row);
}

export function findAnswer({ frame, read, given, free, forms, optionsAreGuessed }: AnswerSearch): FoundAnswer {
  const asked = frame.validRows
    .map((row) => ({ row, choices: read(row) }))
    .filter(({ choices }) => hasOptions(choices));
  const judged = (columns: Column[]): Candidate => scoreCandidate(columns, asked, forms);
  const isPlausible = (one: Candidate): boolean => !optionsAreGuessed || (fits(one) && reachesLast(one));
  const among = (candidates: Candidate[], lesser: Candidate[] = []): FoundAnswer =>
    pickCandidate(candidates.filter(isPlausible), lesser, asked.length);
  if (given) return given.length > 0 ? among([judged(given)]) : NO_ANSWER;

  const ranked = groupBy(free, ({ words }) => answerRank(words));
  const ofRank = (rank: number): Candidate[] => (ranked.get(rank) ?? []).map((column) => judged([column]));
  const flagSeries = findSeries(free).filter(({ rest }) => hasWord(rest, "right"));
  const unnamed = (ranked.get(null) ?? []).filter((column) => !hasWord(column.words, "aside") && !isId(column));
  const sample = asked.slice(0, frame.sample.length);

  const byRank = [0, 1, 2].map(ofRank);
  const hasBetter = byRank.flat().some((candidate) => fits(candidate) && !isScore(candidate));
  const fitting = byRank.map((some) => some.filter((one) => fits(one) && !(hasBetter && isScore(one))));
  const surest = fitting.find(({ length }) => length > 0);
  // "answer" is preferred to "label", but a disagreement between the two is reported.
  if (surest) return among(surest, surest === fitting[0] ? fitting[1] : []);
  const unfit = byRank.slice(0, 2).flat();
  const flagged = [...flagSeries.map(({ members }) => members), []].map(judged).find(fits);
  if (flagged) return among([flagged]);
  if (unfit.length > 0) return among(unfit);

  const [likely, ...others] = unnamed
    .filter((column) => fits(scoreCandidate([column], sample, forms)))
    .map((column) => judged([column]));
  if (!likely) return NO_ANSWER;
  if (others.length === 0 && !likely.best.form.startsWith("from-")) return among([likely]);
  throw new AmbiguousDataError(
    `no column is named as the answer, though ${quoteColumns(likely)} could be it.`,
    "Name it with --answer-column, or give --answer-column none to run for predictions alone.",
    { mapping: { answer: [] } },
  );
}

function isId(column: Column): boolean {
  return filterByName("id", [column]).length > 0 || /^(column 1|Unnamed: 0)$/.test(column.name);
}

/** Whether the column records if someone answered correctly: named "correct", 0 or 1, with over two options. */
function isScore({ columns, answered }: Candidate): boolean {
  const isBinary = columns.every(
    ({ name, texts }) => /^(correct|right)$/i.test(name) && texts.every((text) => /^[01](\.0)?$/.test(text)),
  );
  return isBinary && answered.some(({ choices }) => choices.length > 2);
}

function scoreCandidate(columns: Column[], asked: readonly ParsedRow[], forms: readonly ReferringForm[]): Candidate {
  const answered = asked.filter(
    ({ row, choices }) => columns.length === 0 || !isUnanswered(readAnswer(columns, row), choices),
  );
  const attempts = forms
    .map((form): Attempt => {
      const found = answered.map(({ row, choices }) => matchAnswer(readAnswer(columns, row), choices, form));
      const golds = found.map((indices) => (indices.length === 1 ? at(indices, 0) : null));
      const singles = golds.filter((gold) => gold !== null).length;
      return { form, golds, singles, fits: found.filter(({ length }) => length > 0).length };
    })
    .sort(byFit);
  const best = at(attempts, 0);
  // If options are labelled 1 to 4, a number is a label, unless the column's name calls it an index.
  const isExplicit = best.form === "label" && !columns.some(({ words }) => /index|idx/.test(words.join("")));
  const rival = attempts.find((other) => !(isExplicit && other.form.startsWith("from-")) && isRival(other, best));
  return { columns, best, rival, answered };
}

function byFit(a: Attempt, b: Attempt): number {
  return b.fits - a.fits || b.singles - a.singles;
}

function isRival(other: Attempt, best: Attempt): boolean {
  const pairs = best.golds.map((gold, index) => [gold, other.golds[index] ?? null]);
  const only = (side: number): number => pairs.filter((pair) => pair[side] !== null && pair[1 - side] === null).length;
  const differ = pairs.some(([ours, theirs]) => ours !== null && theirs !== null && ours !== theirs);
  return differ && only(0) <= MARGIN * only(1);
}

function fits({ best, answered }: Candidate): boolean {
  return best.fits > 0 && 2 * best.fits >= answered.length;
}

/** False if the last option is never right despite many rows, which suggests that its column is not an option. */
function reachesLast({ best, answered }: Candidate): boolean {
  const count = answered[0]?.choices.length ?? 0;
  return answered.length < ROWS_PER_OPTION * count || best.golds.some((gold) => gold !== null && gold >= count - 1);
}

/** Picks the best candidate. Those in `lesser` are never picked, only checked for conflicts. */
function pickCandidate(candidates: readonly Candidate[], lesser: readonly Candidate[], rowCount: number): FoundAnswer {
  const [chosen, ...others] = candidates
    .filter((candidate) => fits(candidate) && !candidate.rival)
    .sort((a, b) => byFit(a.best, b.best));
  if (chosen) {
    const notes = [...others, ...lesser.filter(({ rival }) => !rival)].flatMap((other) =>
      conflicts(chosen, other, rowCount),
    );
    return { columns: chosen.columns, form: chosen.best.form, notes };
  }

  const first = candidates.find(({ answered }) => answered.length > 0);
  if (!first) return NO_ANSWER;
  const { columns, best, rival, answered } = first;
  const mapping = { answer: columns.map(({ name }) => name) };
  if (rival && fits(first)) {
    throw new AmbiguousDataError(
      `its answers are ambiguous: ${quoteColumns(first)} could hold ${MEANINGS[best.form]} or ${MEANINGS[rival.form]}.`,
      `Say which with --answer-as ${best.form} or --answer-as ${rival.form}.`,
      { mapping },
    );
  }
  const { row } = at(answered, Math.max(best.golds.indexOf(null), 0));
  throw new AmbiguousDataError(
    `most answers in ${quoteColumns(first)} name no option, such as ${quoteAnswer(columns, row)} in ${row.place}.`,
    "Name another column with --answer-column, or give it none. If this one holds the right option, and the other " +
      "columns only wrong ones, give --answer-as right-option.",
    { mapping },
  );
}

function conflicts(chosen: Candidate, other: Candidate, total: number): string[] {
  const theirs = new Map(other.answered.map((asked, index) => [asked, other.best.golds[index] ?? null]));
  const differing = chosen.answered.filter((asked, index) => {
    const [gold, their] = [chosen.best.golds[index] ?? null, theirs.get(asked) ?? null];
    return gold !== null && their !== null && gold !== their;
  });
  if (differing.length === 0) return [];
  const where = `${counted(differing.length, "row")}, first in ${at(differing, 0).row.place}`;
  const conflict = `${quoteColumns(chosen)} and ${quoteColumns(other)} give different answers in ${where}.`;
  if (differing.length <= MAX_DISAGREEMENT * total) return [`${conflict} The first column was followed.`];
  throw new AmbiguousDataError(conflict, "Say which is right with --answer-column.");
}

function quoteColumns({ columns }: Candidate): string {
  return columns.map(({ name }) => quoted(name)).join(", ");
}

export function quoteAnswer(columns: readonly Column[], row: Row): string {
  return quoted(textOf(readAnswer(columns, row)).replaceAll("\n", ", "));
}
