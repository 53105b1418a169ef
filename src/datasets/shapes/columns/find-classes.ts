// Finds the texts and the class column of a table that has no options.
import { AmbiguousDataError } from "../../errors.ts";
import { quoteList } from "../../quote-for-messages.ts";
import { type Column, type DataFrame, isTextColumn, meanWords, namesOf } from "../data-frame.ts";
import { likeliestQuestion } from "./find-question.ts";
import { answerRank, filterByName } from "./known-names.ts";

/** A column that has more distinct values than this share of its cells is no class column. */
const MAX_DISTINCT_SHARE = 0.8;

export function findTextColumn(free: readonly Column[]): Column | undefined {
  const columns = free.filter(isTextColumn);
  const [longest] = columns.toSorted((a, b) => meanWords(b) - meanWords(a));
  return filterByName("text", columns)[0] ?? (likeliestQuestion(columns) && longest);
}

/** A column that is named as a class or an answer, or else the only one whose values repeat as classes do. */
export function findClassColumn(frame: DataFrame, text: Column, free: readonly Column[]): Column | undefined {
  const columns = free.filter((column) => column !== text && isTextColumn(column));
  const named = [...filterByName("class", columns), ...columns.filter(({ words }) => answerRank(words) !== null)];
  const fitting = (named.length > 0 ? named : columns).filter((column) => hasClasses(frame, column));
  if (named.length > 0 || fitting.length < 2) return fitting[0];
  throw new AmbiguousDataError(
    `it has no options, and more than one column could hold its classes: ${quoteList(namesOf(fitting))}.`,
    "Say which with --answer-column.",
    { mapping: { question: text.name, options: [], answerAs: "class" } },
  );
}

export function hasClasses({ validRows }: DataFrame, column: Column): boolean {
  const cells = validRows.map(column.textAt).filter(Boolean);
  const { size } = new Set(cells);
  return isTextColumn(column) && size > 1 && size <= MAX_DISTINCT_SHARE * cells.length;
}
