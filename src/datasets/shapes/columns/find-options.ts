// Lists the places where a table's options might be, the most likely first.
import { AmbiguousDataError } from "../../errors.ts";
import { quoteList } from "../../quote-for-messages.ts";
import { splitOptions } from "../cells/option-labels.ts";
import { parseIfLiteral } from "../cells/option-reader.ts";
import { parseFlag, isNumber, isScalar, mostly } from "../cells/values.ts";
import { type Column, type DataFrame, isTextColumn, namesOf } from "../data-frame.ts";
import { likeliestQuestion } from "./find-question.ts";
import { answerRank, hasName, hasWord, filterByName } from "./known-names.ts";
import { isOptionSeries, positionInSeries, findSeries } from "./numbered-series.ts";

export interface OptionLayout {
  options: Column[];
  /** `question` and `answer` are set if the layout implies them. */
  question?: Column;
  answer?: Column[];
  /** `answer` holds the right option, and `options` the wrong ones. */
  wrongOnly?: boolean;
  /** No column name supports the layout, so it is accepted only if the answers fit. */
  guessed?: boolean;
}

/** `free` are the columns that have no role yet. `answer` is the one that the user has named, if any. */
export function* candidateLayouts(
  frame: DataFrame,
  free: readonly Column[],
  question: Column | undefined,
  answer: Column | undefined,
): Generator<OptionLayout> {
  const lists = free.filter(({ values }) => mostly(values, (value) => !isScalar(parseIfLiteral(value))));
  // An option column may be blank throughout, as the fifth is in a file of four-option questions.
  const series = findSeries(frame.columns.filter((column) => column !== question && !column.parent));

  const named = filterByName("options", free);
  // A list of bare letters suggests that the options are written in the question.
  if (question && named[0]?.texts.every((text) => /^A\nB(\n[C-Z])*$/.test(text)))
    yield { options: [question], question };
  for (const column of named) yield { options: [column] };
  for (const { members } of series.filter(isOptionSeries)) yield { options: members };
  yield* rightAndWrong(free);
  for (const column of filterByName("perhapsOptions", lists)) yield { options: [column] };
  for (const column of question ? [question] : free.filter(isTextColumn)) yield { options: [column], question: column };
  // Beside an `instruction`, the `input` may hold the options, or the whole question.
  for (const column of question ? filterByName("question", free).filter(isTextColumn) : []) {
    const hasLead = mostly(column.texts, (text) => splitOptions(text)?.hasLead !== false);
    yield { options: [column], question: hasLead ? column : question };
  }

  for (const { members } of series) yield { options: members, guessed: true };
  for (const column of lists.filter(({ words }) => !hasWord(words, "aside")))
    yield { options: [column], guessed: true };
  // If most questions repeat, each row may be one option, so options are not guessed by position.
  const recurs = question && 2 * new Set(frame.rows.map(question.textAt)).size <= frame.rows.length;
  if (!recurs) yield* byPosition(frame.without([]), question, answer);
}

function* rightAndWrong(free: readonly Column[]): Generator<OptionLayout> {
  const wrong = free.filter(({ words }) => hasWord(words, "wrong") && !hasWord(words, "aside"));
  const answers = free.filter(({ words }) => answerRank(words) === 0);
  const answer = answers.find(isTextColumn) ?? answers[0];
  if (!answer || wrong.length === 0) return;
  const numbered = wrong.filter(({ words }) => positionInSeries(words) !== null || words.length < 3);
  const each = numbered.length > 1 && numbered.every(isTextColumn);
  yield { options: each ? numbered : wrong.slice(0, 1), answer: [answer], wrongOnly: true };
}

/** Guesses by column order: the question, then options, with the answer before or after, or a flag after each. */
function* byPosition(
  columns: readonly Column[],
  named: Column | undefined,
  specified: Column | undefined,
): Generator<OptionLayout> {
  const flat = columns.filter((column) => isTextColumn(column) && !column.parent);
  const question = named ?? likeliestQuestion(flat);
  if (!question) return;
  const after = flat.slice(flat.indexOf(question) + 1);
  const everyOther = (first: number): Column[] => after.filter((_, index) => index % 2 === first);
  const flags = everyOther(1);
  if (flags.length > 1 && flags.every(({ values }) => values.every((value) => parseFlag(value) !== null)))
    yield { question, options: everyOther(0).slice(0, flags.length), answer: flags, guessed: true };

  const optionsFor = (answer: Column): Column[] => {
    const place = after.indexOf(answer);
    return (place <= 0 ? after.slice(place + 1) : after.slice(0, place)).filter((column) => !hasRole(column));
  };
  const possible = after.filter((column) => !hasRole(column) && optionsFor(column).length >= 2);
  const pointing = (placeOf: (text: string) => number): Column[] =>
    possible.filter((column) => mostly(column.texts, (text) => placeOf(text) <= optionsFor(column).length));
  const letters = pointing((text) => parseInt(/^\(?([a-z])[.)]?$/i.exec(text)?.[1] ?? "", 36) - 9);
  const repeats = possible.filter((column) =>
    mostly(column.rows, (row) => optionsFor(column).some(({ textAt }) => textAt(row) === column.textAt(row))),
  );
  const digits = pointing((text) => (/^\d$/.test(text) ? Number(text) : NaN));
  const surest = [...new Set([...letters, ...repeats])].filter((column) => column !== after[0]);
  // A digit column between text options and a letter column is not an option, and may be the answer.
  const strays = digits.filter(
    (column) =>
      surest.some((key) => optionsFor(key).includes(column)) &&
      !optionsFor(column).some(({ texts }) => mostly(texts, isNumber)),
  );
  const bySureness = [
    [...new Set([...strays, ...surest])],
    digits,
    letters.filter((column) => column === after[0]),
    possible.slice(-1),
  ];
  const byName = after.filter(({ words }) => answerRank(words) !== null).map((column) => [column]);
  for (const [answer, ...rivals] of specified ? [[specified]] : [...byName, ...bySureness]) {
    const options = answer ? optionsFor(answer) : [];
    if (!answer || options.length < 2) continue;
    if (rivals.length > 0) {
      throw new AmbiguousDataError(
        `more than one column could hold its answers: ${quoteList(namesOf([answer, ...rivals]))}.`,
        "Say which with --answer-column.",
        { mapping: { question: question.name, options: namesOf(options), answer: [] } },
      );
    }
    yield { question, options, answer: [answer], guessed: true };
  }
}

function hasRole({ words }: Column): boolean {
  return hasWord(words, "aside") || hasName(words, "id", "subject", "passage", "rationale");
}
