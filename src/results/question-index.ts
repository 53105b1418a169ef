// A searchable index of a run's questions and each method's answer, small enough to keep in memory.
import { type Flag, isRight, isSound, type Item, type Outcome } from "../core/item.ts";
import { at, getOrMake, range } from "../core/lists.ts";
import { canonicalAnswer } from "../core/open-answer.ts";
import type { OptionId, Question } from "../core/question.ts";

const PAGE_SIZE = 25;
/** A row has no room for more, and a stem can be a whole source file. */
const STEM_LENGTH = 240;

/** The number is the method's column. Column 0 is the baseline. */
export type Filter = "all" | "disagree" | "flagged" | `fixed-${number}` | `broken-${number}`;

export interface AnswerMark {
  outcome: Outcome;
  /** Text if the question has no options. */
  answer: OptionId | string | null;
  /** Null if the dataset does not give the answer. */
  right: boolean | null;
  flags: Flag[];
}

export interface QuestionRow {
  /** The question's position in the dataset's sample. */
  position: number;
  /** Counts from 1, in the order asked. */
  number: number;
  stem: string;
  /** By column. */
  marks: AnswerMark[];
}

export interface Selection {
  filter: Filter;
  search: string;
  /** Counts from 0. A page past the end means the last page. */
  page: number;
}

export interface QuestionPage {
  rows: QuestionRow[];
  page: number;
  pages: number;
  /** For each filter, how many of the search's results pass it. */
  counts: Partial<Record<Filter, number>>;
}

export interface IndexedItem {
  column: number;
  position: number;
  cohort: number;
  item: Item;
}

interface Entry extends Omit<QuestionRow, "number"> {
  cohort: number;
  /** The question's text, folded for searching. */
  searched: string;
}

export function toAnswerMark(item: Item): AnswerMark {
  return { outcome: item.outcome, answer: item.answerText ?? item.answer, right: isRight(item), flags: item.flags };
}

export function filtersFor(columns: number): Filter[] {
  const compared = range(columns).slice(1);
  return [
    "all",
    ...(compared.length > 0 ? ["disagree" as const] : []),
    ...compared.flatMap((column) => [`fixed-${column}`, `broken-${column}`] as const),
    "flagged",
  ];
}

export class QuestionIndex {
  readonly #questions: readonly Question[];
  readonly #columns: number;
  readonly #entries = new Map<number, Entry>();
  #rows: (Entry & { number: number; passes: Set<Filter> })[] | null = null;

  constructor(questions: readonly Question[], columns: number) {
    this.#questions = questions;
    this.#columns = columns;
  }

  get positions(): Set<number> {
    return new Set(this.#entries.keys());
  }

  /** A question is listed once it has every column. */
  add({ column, position, cohort, item }: IndexedItem): void {
    const entry = getOrMake(this.#entries, position, () => {
      const { id, stem, options, subject, goldText } = at(this.#questions, item.question);
      const searched = foldForSearch([id, stem, ...options, subject, goldText].join("\n"));
      return { position, cohort, stem: stem.slice(0, STEM_LENGTH), searched, marks: [] };
    });
    entry.marks[column] = toAnswerMark(item);
    this.#rows = null;
  }

  page({ filter, search, page: wanted }: Selection): QuestionPage {
    // In the order asked, so that a live run adds rows only at the end.
    this.#rows ??= [...this.#entries.values()]
      .filter(({ marks }) => marks.filter(Boolean).length === this.#columns)
      .sort((a, b) => a.cohort - b.cohort || a.position - b.position)
      .map((entry, index) => ({ ...entry, number: index + 1, passes: filtersPassed(entry.marks) }));

    const words = foldForSearch(search).split(/\s+/);
    const found = this.#rows.filter(({ searched }) => words.every((word) => searched.includes(word)));
    const passing = (candidate: Filter): typeof found => found.filter(({ passes }) => passes.has(candidate));
    const chosen = passing(filter);
    const pages = Math.max(1, Math.ceil(chosen.length / PAGE_SIZE));
    const page = Math.min(wanted, pages - 1);
    return {
      rows: chosen
        .slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)
        .map(({ position, number, stem, marks }) => ({ position, number, stem, marks })),
      page,
      pages,
      counts: Object.fromEntries(filtersFor(this.#columns).map((candidate) => [candidate, passing(candidate).length])),
    };
  }
}

function filtersPassed(marks: readonly AnswerMark[]): Set<Filter> {
  const passes = new Set<Filter>(["all"]);
  const answers = marks.map(({ answer }) => (typeof answer === "string" ? canonicalAnswer(answer) : answer));
  if (new Set(answers).size > 1) passes.add("disagree");
  if (marks.some(({ outcome, flags }) => outcome !== "answered" || flags.length > 0)) passes.add("flagged");
  const baseline = at(marks, 0);
  for (const [column, mark] of marks.entries()) {
    // Unsound answers are skipped, so that the counts match the comparison's.
    if (!isSound(baseline) || !isSound(mark)) continue;
    if (mark.right !== baseline.right) passes.add(mark.right ? `fixed-${column}` : `broken-${column}`);
  }
  return passes;
}

/** Removes case and accents. */
function foldForSearch(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
