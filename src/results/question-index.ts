// A searchable index of a run's questions and each method's answer, small enough to keep in memory.
import { type Flag, isRight, type Item, type Outcome } from "../core/item.ts";
import { at, getOrMake, range, times } from "../core/lists.ts";
import { MAX_LETTERS } from "../core/model.ts";
import { canonicalAnswer } from "../core/open-answer.ts";
import type { OptionId } from "../core/question.ts";
import type { AskedQuestion } from "../experiment/plan.ts";
import type { ComparedPlaces } from "../stats/baselines.ts";
import { type Mark, markOf } from "../stats/correctness-marks.ts";
import { shareOf, soundPairs } from "../stats/paired-comparison.ts";

const PAGE_SIZE = 25;
/** A row has no room for more, and a stem can be a whole source file. */
const STEM_LENGTH = 240;

/** The number is the method's column. */
export type Filter = "all" | "disagree" | "flagged" | "suspect" | `fixed-${number}` | `broken-${number}`;

export interface AnswerMark {
  outcome: Outcome;
  /** Text if the question has no options, or its options have no letters: a class's name, or a number. */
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
  /** By column, in the selected repeat. Null if the method had stopped before this question. */
  marks: (AnswerMark | null)[];
  /** By column, how often the method was right over all repeats. Null if that cannot be told, or there is one repeat. */
  rights: ({ count: number; of: number } | null)[];
  /** Under the "suspect" filter: why the question should be checked. */
  suspicion?: string;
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
  /** For each filter, how many of the search's results pass it. "suspect" is counted only while it is selected. */
  counts: Partial<Record<Filter, number>>;
}

export interface IndexedItem {
  column: number;
  repeat: number;
  position: number;
  cohort: number;
  item: Item;
}

interface Entry extends Pick<QuestionRow, "position" | "stem"> {
  id: string;
  cohort: number;
  /** By repeat, then by column. */
  marks: AnswerMark[][];
  /** By column, the marks of all repeats, as the result table counts them. */
  scored: Mark[][];
  /** The question's text, folded for searching. */
  searched: string;
}

type IndexedRow = QuestionRow & Pick<Entry, "id" | "searched"> & { passes: Set<Filter> };

export function toAnswerMark(item: Item, { options, classes }: Pick<AskedQuestion, "options" | "classes">): AnswerMark {
  const named = (option: OptionId): AnswerMark["answer"] =>
    classes ? at(options, option) : options.length > MAX_LETTERS ? String(option + 1) : option;
  const answer = item.answerText ?? (item.answer === null ? null : named(item.answer));
  return { outcome: item.outcome, answer, right: isRight(item), flags: item.flags };
}

export function filtersFor(columns: number, compared: readonly ComparedPlaces[]): Filter[] {
  return [
    "all",
    ...(columns > 1 ? ["disagree" as const] : []),
    ...compared.flatMap(([, column]) => [`fixed-${column}`, `broken-${column}`] as const),
    "flagged",
    "suspect",
  ];
}

/** Indexes one group of arms, with all its repeats. */
export class QuestionIndex {
  readonly #questions: readonly AskedQuestion[];
  readonly #columns: number;
  readonly #compared: readonly ComparedPlaces[];
  readonly #entries = new Map<number, Entry>();
  readonly #stopped = new Set<number>();
  /** The rows of the repeat that was last selected. */
  #listed: { repeat: number; rows: IndexedRow[] } | null = null;

  constructor(questions: readonly AskedQuestion[], columns: number, compared: readonly ComparedPlaces[]) {
    this.#compared = compared;
    this.#questions = questions;
    this.#columns = columns;
  }

  /** Marks a column as stopped early, so that later questions are listed without it. */
  stopColumn(column: number): void {
    this.#stopped.add(column);
    this.#listed = null;
  }

  get positions(): Set<number> {
    return new Set(this.#entries.keys());
  }

  /** A question is listed once it has every column that has not stopped. */
  add({ column, repeat, position, cohort, item }: IndexedItem): void {
    const question = at(this.#questions, item.question);
    const { id, stem, options, gold, classes, subject, goldText, repeated, columns = {} } = question;
    const entry = getOrMake(this.#entries, position, () => {
      // Every text has all the classes, so a search finds it by its own.
      const own = classes ? [options[gold ?? -1]] : options;
      const searched = foldForSearch([id, stem, ...own, subject, goldText, ...Object.values(columns)].join("\n"));
      const scored = times(this.#columns, () => []);
      return { id, position, cohort, stem: stem.slice(0, STEM_LENGTH), searched, marks: [], scored };
    });
    (entry.marks[repeat] ??= [])[column] = toAnswerMark(item, question);
    const mark = markOf(item);
    if (mark && !repeated) at(entry.scored, column).push(mark);
    this.#listed = null;
  }

  /** `suspicions` are by question id, with the likeliest fault first. */
  page(
    { filter, search, page: wanted }: Selection,
    repeat: number,
    suspicions: ReadonlyMap<string, string> = new Map(),
  ): QuestionPage {
    if (this.#listed?.repeat !== repeat) this.#listed = { repeat, rows: this.#listRows(repeat) };
    const words = foldForSearch(search).split(/\s+/);
    const found = this.#listed.rows.filter(({ searched }) => words.every((word) => searched.includes(word)));
    const passing = (candidate: Filter): IndexedRow[] =>
      candidate === "suspect" ? suspectsAmong(found, suspicions) : found.filter(({ passes }) => passes.has(candidate));
    const chosen = passing(filter);
    const counted = filtersFor(this.#columns, this.#compared).filter(
      (candidate) => candidate !== "suspect" || candidate === filter,
    );
    const pages = Math.max(1, Math.ceil(chosen.length / PAGE_SIZE));
    const page = Math.min(wanted, pages - 1);
    return {
      rows: chosen
        .slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)
        .map(({ position, number, stem, marks, rights, suspicion }) => ({
          position,
          number,
          stem,
          marks,
          rights,
          suspicion,
        })),
      page,
      pages,
      counts: Object.fromEntries(counted.map((candidate) => [candidate, passing(candidate).length])),
    };
  }

  /** In the order asked, so that a live run adds rows only at the end. */
  #listRows(repeat: number): IndexedRow[] {
    return [...this.#entries.values()]
      .filter(({ marks }) =>
        range(this.#columns).every(
          (column) => marks[repeat] && (marks[repeat][column] !== undefined || this.#stopped.has(column)),
        ),
      )
      .sort((a, b) => a.cohort - b.cohort || a.position - b.position)
      .map(({ id, position, stem, searched, marks: byRepeat, scored }, index) => {
        const marks = times(this.#columns, (column) => at(byRepeat, repeat)[column] ?? null);
        const rights = scored.map((all) =>
          all.length > 1 ? { count: all.filter(({ right }) => right).length, of: all.length } : null,
        );
        return {
          id,
          position,
          number: index + 1,
          stem,
          searched,
          marks,
          rights,
          passes: filtersPassed(
            marks.filter((mark) => mark !== null),
            scored,
            this.#compared,
          ),
        };
      });
  }
}

function suspectsAmong(rows: readonly IndexedRow[], suspicions: ReadonlyMap<string, string>): IndexedRow[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return [...suspicions].flatMap(([id, suspicion]) => {
    const row = byId.get(id);
    return row ? [{ ...row, suspicion }] : [];
  });
}

function filtersPassed(
  marks: readonly AnswerMark[],
  scored: readonly Mark[][],
  compared: readonly ComparedPlaces[],
): Set<Filter> {
  const passes = new Set<Filter>(["all"]);
  const answers = marks.map(({ answer }) => (typeof answer === "string" ? canonicalAnswer(answer) : answer));
  if (new Set(answers).size > 1) passes.add("disagree");
  if (marks.some(({ outcome, flags }) => outcome !== "answered" || flags.length > 0)) passes.add("flagged");
  // Fixed and broken are judged over all repeats, exactly as in the result table.
  const sides = scored.map((all) => ({ marks: all, draw: null }));
  for (const [baseline, column] of compared) {
    for (const [before, after] of soundPairs([[at(sides, baseline), at(sides, column)]]).pairs) {
      const change = shareOf(after, "right") - shareOf(before, "right");
      if (change !== 0) passes.add(change > 0 ? `fixed-${column}` : `broken-${column}`);
    }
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
