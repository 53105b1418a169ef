// Decides which column holds the answers, and in what form.
import { counted } from "../../../core/format-text.ts";
import { at, groupBy } from "../../../core/lists.ts";
import { AmbiguousDataError } from "../../errors.ts";
import { quoted } from "../../quote-for-messages.ts";
import type { AnswerForm, ReferringForm } from "../answer-forms.ts";
import { isUnanswered, matchAnswer } from "../cells/match-answer.ts";
import { hasOptions, type OptionReader } from "../cells/option-reader.ts";
import type { Choice } from "../cells/parse-choices.ts";
import { textOf, type Value } from "../cells/values.ts";
import { type Column, type DataFrame, namesOf, type Row } from "../data-frame.ts";
import { ANSWER_RANKS, answerRank, hasName, hasWord } from "./known-names.ts";
import { findSeries } from "./numbered-series.ts";

/** Counting only the rows that just one of two answer forms matches, the winner needs over this many times as many. */
const MARGIN = 3;
/** Two answer columns conflict if they differ in more than this share of rows. */
const MAX_DISAGREEMENT = 0.1;
/** With this many rows for each option, the chance that an option is never right is under 1 in 400. */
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
  form: AnswerForm | undefined;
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

/** The result of reading a column in one form. */
interface Attempt {
  form: ReferringForm;
  /** The right option of each row whose answer matches exactly one option. */
  golds: Map<Row, number>;
  /** The number of rows whose answer matches at least one option. */
  fits: number;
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
  const rows = frame.validRows.map((row) => ({ row, choices: read(row) })).filter(({ choices }) => hasOptions(choices));
  const toCandidate = (columns: Column[]): Candidate => scoreCandidate(columns, rows, forms);
  const isPlausible = (one: Candidate): boolean => !optionsAreGuessed || (fits(one) && usesLastOption(one));
  const pick = (candidates: Candidate[], lesser: Candidate[] = []): FoundAnswer =>
    pickCandidate(candidates.filter(isPlausible), lesser, rows.length);
  if (given) return given.length > 0 ? pick([toCandidate(given)]) : NO_ANSWER;

  const ranked = groupBy(free, ({ words }) => answerRank(words));
  const ofRank = (rank: number): Candidate[] => (ranked.get(rank) ?? []).map((column) => toCandidate([column]));
  const flagSeries = findSeries(free).filter(({ rest }) => hasWord(rest, "right"));
  const unnamed = (ranked.get(null) ?? []).filter((column) => !hasWord(column.words, "aside") && !isId(column));
  const sample = rows.slice(0, frame.sample.length);

  const byRank = ANSWER_RANKS.map(ofRank);
  const hasBetter = byRank.flat().some((candidate) => fits(candidate) && !isScore(candidate));
  const fitting = byRank.map((some) => some.filter((one) => fits(one) && !(hasBetter && isScore(one))));
  const bestNamed = fitting.find(({ length }) => length > 0);
  // "answer" is preferred to "label", but a disagreement between the two is reported.
  if (bestNamed) return pick(bestNamed, bestNamed === fitting[0] ? fitting[1] : []);
  const unfit = byRank.slice(0, 2).flat();
  // The empty list of columns stands for flags on the options themselves.
  const flagged = [...flagSeries.map(({ members }) => members), []].map(toCandidate).find(fits);
  if (flagged) return pick([flagged]);
  if (unfit.length > 0) return pick(unfit);

  const [likely, ...others] = unnamed
    .filter((column) => fits(scoreCandidate([column], sample, forms)))
    .map((column) => toCandidate([column]));
  if (!likely) return NO_ANSWER;
  if (others.length === 0 && !likely.best.form.startsWith("from-")) return pick([likely]);
  throw new AmbiguousDataError(
    `no column is named as the answer, though ${quoteColumns(likely)} could be it.`,
    "Name it with --answer-column, or give --answer-column none to run for predictions alone.",
    { mapping: { answer: [] } },
  );
}

function isId({ name, words }: Column): boolean {
  return hasName(words, "id") || /^(column 1|Unnamed: 0)$/.test(name);
}

/** Whether the column records if someone answered correctly: named "correct", 0 or 1, with over two options. */
function isScore({ columns, answered }: Candidate): boolean {
  const isBinary = columns.every(
    ({ name, texts }) => /^(correct|right)$/i.test(name) && texts.every((text) => /^[01](\.0)?$/.test(text)),
  );
  return isBinary && answered.some(({ choices }) => choices.length > 2);
}

function scoreCandidate(columns: Column[], rows: readonly ParsedRow[], forms: readonly ReferringForm[]): Candidate {
  const answered = rows.filter(
    ({ row, choices }) => columns.length === 0 || !isUnanswered(readAnswer(columns, row), choices),
  );
  const attempts = forms.map((form) => tryForm(form, columns, answered)).sort(byFit);
  const best = at(attempts, 0);
  // If options are labelled 1 to 4, a number is a label, unless the column's name calls it an index.
  const isExplicit = best.form === "label" && !columns.some(({ words }) => /index|idx/.test(words.join("")));
  const rival = attempts.find((other) => !(isExplicit && other.form.startsWith("from-")) && isRival(other, best));
  return { columns, best, rival, answered };
}

function tryForm(form: ReferringForm, columns: Column[], answered: readonly ParsedRow[]): Attempt {
  const attempt: Attempt = { form, golds: new Map(), fits: 0 };
  for (const { row, choices } of answered) {
    const indices = matchAnswer(readAnswer(columns, row), choices, form);
    if (indices.length > 0) attempt.fits++;
    if (indices.length === 1) attempt.golds.set(row, at(indices, 0));
  }
  return attempt;
}

function byFit(a: Attempt, b: Attempt): number {
  return b.fits - a.fits || b.golds.size - a.golds.size;
}

function isRival(other: Attempt, best: Attempt): boolean {
  const only = (a: Attempt, b: Attempt): number => [...a.golds.keys()].filter((row) => !b.golds.has(row)).length;
  return disagreements(best, other).length > 0 && only(best, other) <= MARGIN * only(other, best);
}

/** The rows for which both attempts find a right option, but not the same one. */
function disagreements(a: Attempt, b: Attempt): Row[] {
  return [...a.golds.keys()].filter((row) => b.golds.has(row) && b.golds.get(row) !== a.golds.get(row));
}

function fits({ best, answered }: Candidate): boolean {
  return best.fits > 0 && 2 * best.fits >= answered.length;
}

/** False if the last option is never right despite many rows, which suggests that its column is not an option. */
function usesLastOption({ best, answered }: Candidate): boolean {
  const count = answered[0]?.choices.length ?? 0;
  return answered.length < ROWS_PER_OPTION * count || [...best.golds.values()].some((gold) => gold >= count - 1);
}

/** Picks the best candidate. Those in `lesser` are never picked, only checked for conflicts. */
function pickCandidate(candidates: readonly Candidate[], lesser: readonly Candidate[], rowCount: number): FoundAnswer {
  const [chosen, ...others] = candidates
    .filter((candidate) => fits(candidate) && !candidate.rival)
    .sort((a, b) => byFit(a.best, b.best));
  if (chosen) {
    const compared = [...others, ...lesser.filter(({ rival }) => !rival)];
    const notes = compared.flatMap((other) => reportConflict(chosen, other, rowCount));
    return { columns: chosen.columns, form: chosen.best.form, notes };
  }

  const first = candidates.find(({ answered }) => answered.length > 0);
  if (!first) return NO_ANSWER;
  const { columns, best, rival, answered } = first;
  const mapping = { answer: namesOf(columns) };
  if (rival && fits(first)) {
    throw new AmbiguousDataError(
      `its answers are ambiguous: ${quoteColumns(first)} could hold ${MEANINGS[best.form]} or ${MEANINGS[rival.form]}.`,
      `Say which with --answer-as ${best.form} or --answer-as ${rival.form}.`,
      { mapping },
    );
  }
  const { row } = answered.find(({ row }) => !best.golds.has(row)) ?? at(answered, 0);
  throw new AmbiguousDataError(
    `most answers in ${quoteColumns(first)} name no option, such as ${quoteAnswer(columns, row)} in ${row.place}.`,
    "Name another column with --answer-column, or give it none. If this one holds the right option, and the other " +
      "columns only wrong ones, give --answer-as right-option.",
    { mapping },
  );
}

/** Returns a note if two answer columns differ in a few rows, and throws if they differ in many. */
function reportConflict(chosen: Candidate, other: Candidate, total: number): string[] {
  const differing = disagreements(chosen.best, other.best);
  if (differing.length === 0) return [];
  const where = `${counted(differing.length, "row")}, first in ${at(differing, 0).place}`;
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
