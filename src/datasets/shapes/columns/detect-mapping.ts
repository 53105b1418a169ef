// Completes a mapping from the table's structure, or throws `AmbiguousDataError`.
import { AmbiguousDataError, withFindings } from "../../errors.ts";
import { quoteList, quoted } from "../../quote-for-messages.ts";
import { type AnswerForm, needsNoOptions, REFERRING_FORMS } from "../answer-forms.ts";
import { finalAnswer } from "../cells/gsm8k-solution.ts";
import { isUnanswered } from "../cells/match-answer.ts";
import { hasOptions, createOptionReader } from "../cells/option-reader.ts";
import { isNumber, mostly, parseTrueOrFalse } from "../cells/values.ts";
import { type Column, type DataFrame, isTextColumn, namesOf } from "../data-frame.ts";
import type { ColumnMapping, Mapping } from "../mapping.ts";
import { type FoundAnswer, findAnswer } from "./find-answer.ts";
import { findClassColumn, findOtherTexts, findTextColumn, whyNoClasses } from "./find-classes.ts";
import { type OptionLayout, candidateLayouts } from "./find-options.ts";
import { findPassage, likeliestQuestion, namedQuestion } from "./find-question.ts";
import { ANSWER_RANKS, answerRank, hasName, hasWord, filterByName } from "./known-names.ts";

const GUESSED_NOTE = "No column is named as the options, so they were found by where they stand and by the answers.";

/** A true-or-false dataset has less than this share of answers that are neither true nor false. */
const MAX_NON_BINARY_SHARE = 0.05;

interface MainColumns {
  question: Column;
  options: Column[];
  answer: FoundAnswer;
  /** Set if the answers were found as classes, even if they then read as true or false. */
  hasClassColumn?: boolean;
}

/** `unused` is a note that names the columns with no role, if there are any. */
export function detectMapping(
  frame: DataFrame,
  given: Mapping,
): { mapping: ColumnMapping; notes: string[]; unused: string[]; hasClassColumn?: boolean } {
  const some = (names: string[] | undefined, flag: string): Column[] | undefined =>
    names?.map((name) => frame.column(name, flag));
  const specified = {
    question: given.question === undefined ? undefined : frame.column(given.question, "--question-column"),
    passage: some(given.passage, "--passage-column"),
    options: some(given.options, "--option-columns"),
    answer: some(given.answer, "--answer-column"),
  };
  const taken = Object.values(specified).flatMap((columns) => columns ?? []);
  const { question, options, answer, hasClassColumn } = findMainColumns(frame, specified, taken, given.answerAs);
  taken.push(question, ...options, ...answer.columns);
  const otherQuestion = frame.columns.find((other) => other !== question && other.name.endsWith(".question"));
  if (otherQuestion && question.name.endsWith(".question") && !specified.question) {
    throw new AmbiguousDataError(
      `each record holds several questions, such as ${quoted(question.name)} and ${quoted(otherQuestion.name)}.`,
      "Give each question a record of its own, or choose with --question-column, --option-columns and --answer-column.",
    );
  }

  const extra = (role: "id" | "subject" | "rationale", fits: (column: Column) => boolean): string | null => {
    const name = given[role];
    if (name === null) return null;
    const column = name ? frame.column(name, `--${role}-column`) : filterByName(role, frame.without(taken)).find(fits);
    if (column) taken.push(column);
    return column?.name ?? null;
  };
  const known = {
    question: question.name,
    options: namesOf(options),
    answer: namesOf(answer.columns),
    ...(answer.form && { answerAs: answer.form }),
    id: extra("id", isTextColumn),
    // Beside a class, a column such as "topic" is often a coarser class, and would give the answer away.
    subject: extra(
      "subject",
      (column) => answer.form !== "class" && isTextColumn(column) && !mostly(column.texts, isNumber),
    ),
    rationale: extra("rationale", isTextColumn),
  };

  const unused = frame.without(taken).filter(({ words }) => hasName(words, "passage") || !isAnswerRelated(words));
  const passage =
    specified.passage ??
    withPartialMapping(hasClassColumn ? { ...known, answerAs: "class" } : known, () =>
      (hasClassColumn ? findOtherTexts : findPassage)(frame, question, unused),
    );
  const left = describeUnused(frame.without([...taken, ...passage]));
  return { mapping: { ...known, passage: namesOf(passage) }, notes: answer.notes, unused: left, hasClassColumn };
}

function describeUnused(columns: readonly Column[]): string[] {
  const outermost = columns.filter(({ parent }) => !parent || !columns.includes(parent));
  if (outermost.length === 0) return [];
  const advice = columns.some(({ words }) => hasWord(words, "picture"))
    ? "Models here see text alone."
    : "If the questions need one, make it their passage (--passage-column).";
  return [`Columns that are not used: ${quoteList(namesOf(outermost))}. ${advice}`];
}

/** What a table holds, even if its mapping is ambiguous. Null if it has no questions at all. */
export function kindOfTable(frame: DataFrame): "questions" | "classification" | null {
  let mapping: Mapping | undefined;
  let hasClassColumn;
  try {
    ({ mapping, hasClassColumn } = detectMapping(frame, {}));
  } catch (error) {
    if (!(error instanceof AmbiguousDataError)) throw error;
    ({ mapping } = error.findings);
  }
  if (mapping?.options === undefined) return null;
  return hasClassColumn || mapping.answerAs === "class" ? "classification" : "questions";
}

function findMainColumns(
  frame: DataFrame,
  specified: { question?: Column; options?: Column[]; answer?: Column[] },
  taken: readonly Column[],
  form: AnswerForm | undefined,
): MainColumns {
  const text = specified.question ?? findTextColumn(frame.without(taken));
  const classColumns = (question: Column): Column[] =>
    specified.answer ??
    withPartialMapping({ question: question.name, options: [], answerAs: "class" }, () =>
      [findClassColumn(frame, frame.without([...taken, question]))].filter((column) => column !== undefined),
    );
  if (text && form === "class") return { ...withoutOptions(text, classColumns(text), form), hasClassColumn: true };

  const named = specified.question ?? namedQuestion(frame.without(taken));
  const free = frame.without([...taken, ...(named ? [named] : [])]);

  const goldText = named && !specified.options && form === undefined ? winnowGoldText(named, frame) : undefined;
  if (named && goldText) return withoutOptions(named, specified.answer ?? [goldText], "open-ended");

  const layouts: Iterable<OptionLayout> = specified.options
    ? [{ options: specified.options }]
    : candidateLayouts(frame, free, named, specified.answer?.[0]);
  for (const layout of needsNoOptions(form) ? [] : layouts) {
    const { options, guessed = false } = layout;
    const question = layout.question ?? named ?? likeliestQuestion(frame.without([...taken, ...options]));
    if (!question) continue;
    const read = createOptionReader(frame, options, question);
    const wrongOnly = layout.wrongOnly === true || form === "right-option";
    if (!specified.options && !wrongOnly && !mostly(question.rows, (row) => hasOptions(read(row)))) continue;

    const left = frame.without([...taken, question, ...options]);
    const columns = specified.answer ?? layout.answer;
    const find = (): FoundAnswer => {
      if (wrongOnly) return { columns: columns ?? namedAnswer(left), form: "right-option", notes: [] };
      if (specified.answer && form) return { columns: specified.answer, form, notes: [] };
      const only = form ?? (isWinnowOutput(question, options, left) ? "from-0" : undefined);
      const forms = REFERRING_FORMS.filter((candidate) => only === undefined || candidate === only);
      return findAnswer({ frame, read, given: columns, free: left, forms, optionsAreGuessed: guessed });
    };
    const answer = withPartialMapping({ question: question.name, options: namesOf(options) }, find);
    if (!guessed) return { question, options, answer };
    if (answer.form) return { question, options, answer: { ...answer, notes: [...answer.notes, GUESSED_NOTE] } };
  }

  // No layout has options, so the questions may be open-ended or true-or-false.
  const worked = free.find(
    ({ words, texts }) => answerRank(words) !== null && mostly(texts, (text) => finalAnswer(text) !== null),
  );
  const columns =
    specified.answer ?? (worked ? [worked] : [...namedAnswer(free), ...filterByName("truth", free)].slice(0, 1));
  const { isBinary, isTrueOrFalse } = describeAnswers(columns);
  const found = needsNoOptions(form) ? form : worked ? "open-ended" : isTrueOrFalse ? "true-or-false" : undefined;
  if (named && found) return withoutOptions(named, columns, found);
  // A column such as "label_text" may say what 0 and 1 stand for.
  const hasClassNames = filterByName("class", free)
    .slice(0, 1)
    .some((column) => !columns.includes(column) && /^(label|class)/.test(column.words.join("")));
  if (named && isBinary && !hasClassNames) {
    throw new AmbiguousDataError(
      `it has no options, and its answers in ${quoteList(namesOf(columns))} are 0 or 1.`,
      "If 1 means true and 0 false, give --answer-as true-or-false. If they are two classes, name them with --classes.",
      { mapping: { question: named.name, options: [], answer: namesOf(columns) } },
    );
  }
  const [classes] = !text || specified.options?.length || form ? [] : classColumns(text);
  const whyNot = classes && whyNoClasses(frame, classes);
  if (text && classes && !whyNot) {
    const readAs = describeAnswers([classes]).isTrueOrFalse ? "true-or-false" : "class";
    return { ...withoutOptions(text, [classes], readAs), hasClassColumn: true };
  }
  throw new AmbiguousDataError(
    `no ${named ? "options" : "questions"} were found among its columns, ${quoteList(namesOf(frame.columns))}.` +
      (whyNot ? ` ${whyNot}` : ""),
    "Name them with --question-column, --option-columns and --answer-column. For texts to classify, give " +
      "--answer-as class, or list the classes with --classes.",
    { mapping: named && { question: named.name } },
  );
}

function describeAnswers(columns: readonly Column[]): { isBinary: boolean; isTrueOrFalse: boolean } {
  const answers = columns.flatMap(({ texts }) => texts.filter((text) => !isUnanswered(text, [])));
  const isBinary =
    answers.filter((text) => parseTrueOrFalse(text) === null).length < MAX_NON_BINARY_SHARE * answers.length;
  // 0 and 1 may stand for any two classes, in either order.
  return { isBinary, isTrueOrFalse: isBinary && !answers.some(isNumber) };
}

function withoutOptions(question: Column, columns: Column[], form: AnswerForm): MainColumns {
  return { question, options: [], answer: { columns, form, notes: [] } };
}

function isAnswerRelated(words: readonly string[]): boolean {
  return answerRank(words) !== null || hasWord(words, "wrong", "option") || hasName(words, "options");
}

/** Whether the columns are those that `winnow data` prints. */
function isWinnowOutput(question: Column, options: readonly Column[], left: readonly Column[]): boolean {
  const gold = left.find(({ name }) => name === "gold");
  return question.name === "stem" && options[0]?.name === "options" && gold?.texts.every(isNumber) === true;
}

/** The answer column in `winnow data`'s output for an open-ended dataset, whose `options` are all empty. */
function winnowGoldText(question: Column, { columns }: DataFrame): Column | undefined {
  const hasNoOptions = columns.some(({ name, values }) => name === "options" && values.length === 0);
  return question.name === "stem" && hasNoOptions ? columns.find(({ name }) => name === "goldText") : undefined;
}

/** The column whose name is likeliest to mean the answer, as a list of one or none. */
function namedAnswer(columns: readonly Column[]): Column[] {
  return ANSWER_RANKS.flatMap((rank) => columns.filter(({ words }) => answerRank(words) === rank)).slice(0, 1);
}

/** If `find` throws, adds the mapping so far to the error, so that the column mapper starts from it. */
function withPartialMapping<T>(mapping: Mapping, find: () => T): T {
  try {
    return find();
  } catch (error) {
    throw withFindings(error, { mapping });
  }
}
