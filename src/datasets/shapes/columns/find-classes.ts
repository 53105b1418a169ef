// Finds the texts and the class column of a table that has no options.
import { counted } from "../../../core/format-text.ts";
import { foldLabel } from "../../classes/match-labels.ts";
import { AmbiguousDataError } from "../../errors.ts";
import { quoted, quoteList } from "../../quote-for-messages.ts";
import { isNumber, mostly } from "../cells/values.ts";
import { type Column, type DataFrame, isTextColumn, meanWords, namesOf } from "../data-frame.ts";
import { findPassage, MIN_SENTENCE_WORDS, namedQuestion } from "./find-question.ts";
import { answerRank, filterByName, hasName, hasWord } from "./known-names.ts";

/** A column that has more distinct values than this share of its cells is no class column. */
const MAX_DISTINCT_SHARE = 0.8;
/** The same for a column that is named as an answer, since a quiz's answers repeat now and then. */
const MAX_DISTINCT_ANSWER_SHARE = 0.5;

/** A column that is named as a text, or else the one with the most words. Of a text in parts, the last part. */
export function findTextColumn(free: readonly Column[]): Column | undefined {
  const columns = free.filter((column) => isTextColumn(column) && !mostly(column.texts, isNumber));
  const [longest] = columns.toSorted((a, b) => meanWords(b) - meanWords(a));
  const text = filterByName("text", columns)[0] ?? namedQuestion(columns) ?? longest;
  return text && (columns.findLast((column) => arePartsOfOneText(column, text)) ?? text);
}

/** The columns that go before the text: a heading, a passage or a first part. Throws if another may belong there too. */
export function findOtherTexts(frame: DataFrame, text: Column, free: readonly Column[]): Column[] {
  const parts = free.filter(
    (column) => isTextColumn(column) && (hasName(column.words, "heading") || arePartsOfOneText(column, text)),
  );
  const others = free.filter((column) => !parts.includes(column));
  const taken = new Set([...parts, ...findPassage(frame, text, others)]);
  const doubtful = others.find(
    (column) => !taken.has(column) && !hasWord(column.words, "aside") && meanWords(column) >= MIN_SENTENCE_WORDS,
  );
  if (!doubtful) return free.filter((column) => taken.has(column));
  throw new AmbiguousDataError(
    `its column ${quoted(doubtful.name)} may be part of the text to classify.`,
    `Give --passage-column ${quoted(doubtful.name)} to put it before ${quoted(text.name)}, or --passage-column none.`,
    { mapping: { passage: namesOf([...taken]) } },
  );
}

/** Such as "sentence1" and "sentence2", or "text_a" and "text_b". */
function arePartsOfOneText(one: Column, other: Column): boolean {
  const stemOf = ({ words }: Column): string[] => (/^[\da-c]$/.test(words.at(-1) ?? "") ? words.slice(0, -1) : words);
  return hasName(stemOf(one), "text") && stemOf(one).join() === stemOf(other).join();
}

/** A column that is named as a class or an answer, or else the only one whose values repeat as classes do. */
export function findClassColumn(frame: DataFrame, free: readonly Column[]): Column | undefined {
  const columns = free.filter(isTextColumn);
  const answers = (rank: number): Column[] => columns.filter(({ words }) => answerRank(words) === rank);
  // Beside an answer, a category is only the question's subject.
  const [named] = [...answers(0), ...filterByName("class", columns), ...answers(1), ...answers(2)];
  if (named && !hasName(named.words, "perhapsClass")) return named;
  const fitting = columns.filter(
    (column) => column === named || (!hasName(column.words, "id") && whyNoClasses(frame, column) === null),
  );
  if (fitting.length < 2) return fitting[0];
  throw new AmbiguousDataError(
    `it has no options, and more than one column could hold its classes: ${quoteList(namesOf(fitting))}.`,
    "Say which with --answer-column.",
  );
}

/** Null if the column's values look like classes. */
export function whyNoClasses({ validRows }: DataFrame, column: Column): string | null {
  const cells = validRows.map(column.textAt).filter(Boolean);
  const labels = [...new Set([...new Set(cells)].map(foldLabel))];
  const holds = `${quoted(column.name)} is no class column: it has`;
  if (!isTextColumn(column)) return `${holds} lists, and a text has one class.`;
  const isAnswer = answerRank(column.words) === 0;
  const maxShare = isAnswer ? MAX_DISTINCT_ANSWER_SHARE : MAX_DISTINCT_SHARE;
  if (labels.length < 2 || labels.length > maxShare * cells.length)
    return `${holds} ${counted(labels.length, "distinct label")} in ${counted(cells.length, "row")}.`;
  // These are more likely the keys to options that were not found, or the results of sums.
  const areKeys = labels.every((label) => /^[a-j]$/.test(label)) || (isAnswer && mostly(labels, isNumber));
  return areKeys ? `${holds} only letters or numbers.` : null;
}
