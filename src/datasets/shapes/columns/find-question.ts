// Finds the question's column, and any passage that goes with it.
import { AmbiguousDataError } from "../../errors.ts";
import { quoted } from "../../quote-for-messages.ts";
import { mostly } from "../cells/values.ts";
import { type Column, type DataFrame, isTextColumn, meanWords } from "../data-frame.ts";
import { answerRank, hasName, hasWord, filterByName } from "./known-names.ts";
import { findSeries } from "./numbered-series.ts";

/** Minimum lengths in words: of a sentence, and of a passage in a column with an unknown name. */
export const MIN_SENTENCE_WORDS = 4;
const MIN_PASSAGE_WORDS = 12;

export function namedQuestion(columns: readonly Column[]): Column | undefined {
  const prose = columns.filter(isProseColumn);
  const partly = prose.filter(({ words }) => hasWord(words, "question") && !hasWord(words, "aside"));
  return filterByName("question", prose)[0] ?? partly.sort((a, b) => meanWords(b) - meanWords(a))[0];
}

/** For when no name matches: the first column with question marks, or else the first that is not a short tag. */
export function likeliestQuestion(columns: readonly Column[]): Column | undefined {
  // A column in a series is an option, or at most a part of the question.
  const numbered = findSeries(columns).flatMap(({ members }) => members);
  const hasOtherRole = ({ words }: Column): boolean =>
    hasWord(words, "aside") || answerRank(words) !== null || hasName(words, "subject", "options");
  const prose = columns.filter(
    (column) => isProseColumn(column) && !hasOtherRole(column) && !numbered.includes(column),
  );
  const asking = prose.find(({ texts }) => 3 * texts.filter((text) => /[?？؟]/.test(text)).length >= texts.length);
  return asking ?? prose.slice(0, 3).find((column) => meanWords(column) >= MIN_SENTENCE_WORDS) ?? prose[0];
}

/** Throws if an unrecognised column might be a passage, since dropping a passage changes the question. */
export function findPassage(frame: DataFrame, question: Column, free: readonly Column[]): Column[] {
  // A passage may contain its question's text. Any other column that does is a full prompt, and is ignored.
  const candidates = free.filter(
    (column) =>
      !isFixedInstruction(column) &&
      !isPartOf(frame, column, question) &&
      (hasName(column.words, "passage") || (!hasWord(column.words, "aside") && !isPartOf(frame, question, column))),
  );
  // If every row has the same question, the content is in another column, even a short one.
  const isFixed = question.texts.length > 1 && !varies(question);
  const sentences = candidates.filter(
    (column) =>
      (meanWords(column) >= MIN_SENTENCE_WORDS || (isFixed && varies(column) && isProseColumn(column))) &&
      (isTextColumn(column) || isListOfText(column)),
  );
  const named = new Set([
    ...filterByName("passage", candidates).filter((column) => isProseColumn(column) || !isTextColumn(column)),
    ...filterByName("perhapsPassage", sentences),
    ...sentences.filter(({ words }) => hasWord(words, "passage")),
    ...candidates.filter((column) => isInstruction(column) && isProseColumn(column)),
  ]);
  if (named.size > 0)
    return candidates.filter((column) => named.has(column) && !(column.parent && named.has(column.parent)));

  const likely = sentences.find((column) => meanWords(column) >= Math.max(MIN_PASSAGE_WORDS, meanWords(question)));
  if (!likely) return [];
  throw new AmbiguousDataError(
    `its column ${quoted(likely.name)} holds long text, which may be a passage that the questions need.`,
    `Give --passage-column ${quoted(likely.name)} to put it before each question, or --passage-column none.`,
    { mapping: { passage: [] } },
  );
}

function isInstruction({ words }: Column): boolean {
  return /^(instruction|system(prompt)?)$/.test(words.join(""));
}

/** Whether the column is one fixed instruction and not a question. Winnow's prompt has its own instruction. */
function isFixedInstruction(column: Column): boolean {
  return isInstruction(column) && !varies(column) && !column.texts.some((text) => /[?？]/.test(text));
}

/** Text, and not a numbering such as 1, 2, 3 or Q1, Q2, Q3. */
function isProseColumn(column: Column): boolean {
  return (
    isTextColumn(column) &&
    !mostly(column.texts, (text) => /^[\w-]{0,12}?[ #]?\d+(\.\d*)?$/.test(text) && !/^[\d-]+-\d+$/.test(text))
  );
}

function isListOfText({ values }: Column): boolean {
  return values.every((value) => Array.isArray(value) && value.every((part) => typeof part === "string"));
}

function varies({ texts }: Column): boolean {
  return new Set(texts).size > 1;
}

function isPartOf({ sample }: DataFrame, part: Column, whole: Column): boolean {
  const pairs = sample.map((row) => [part.textAt(row), whole.textAt(row)] as const);
  const filled = pairs.filter((pair) => !pair.includes(""));
  return filled.length > 0 && filled.every(([inner, outer]) => outer.includes(inner));
}
