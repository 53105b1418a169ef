// Completes a mapping from the table's structure, or throws `AmbiguousDataError`.
import { AmbiguousDataError } from "../errors.ts";
import { isUnanswered, POINTING_FORMS, needsNoOptions } from "./answers.ts";
import { type FoundAnswer, findAnswer } from "./find-answer.ts";
import { type Layout, layoutsOf } from "./find-options.ts";
import { findPassage, likeliestQuestion, namedQuestion } from "./find-stem.ts";
import { type Column, type Frame, holdsText } from "./frame.ts";
import type { AnswerForm, ColumnMapping, Mapping } from "./mapping.ts";
import { answerRank, hasWord, namedAs } from "./names.ts";
import { hasOptions, optionReader } from "./options.ts";
import { listed, quoted } from "../quote-names.ts";
import { isNumber, mostly, truthOf } from "./values.ts";
import { finalAnswer } from "./worked-solution.ts";

const GUESSED = "No column is named as the options, so they were found by where they stand and by the answers.";

/** A true-or-false dataset has less than this share of answers that are neither true nor false. */
const STRAY_ANSWERS = 0.05;

type Answer = Omit<FoundAnswer, "form"> & { form: AnswerForm | undefined };

interface Found {
  question: Column;
  options: Column[];
  answer: Answer;
}

/** `unused` is a note that names the columns with no role, if there are any. */
export function detect(frame: Frame, given: Mapping): { mapping: ColumnMapping; notes: string[]; unused: string[] } {
  const some = (names: string[] | undefined, flag: string): Column[] | undefined =>
    names?.map((name) => frame.column(name, flag));
  const said = {
    question: given.question === undefined ? undefined : frame.column(given.question, "--question-column"),
    passage: some(given.passage, "--passage-column"),
    options: some(given.options, "--option-columns"),
    answer: some(given.answer, "--answer-column"),
  };
  const taken = Object.values(said).flatMap((columns) => columns ?? []);
  const { question, options, answer } = findParts(frame, said, taken, given.answerAs);
  taken.push(question, ...options, ...answer.columns);
  const twin = frame.columns.find((other) => other !== question && other.name.endsWith(".question"));
  if (twin && question.name.endsWith(".question") && !said.question) {
    throw new AmbiguousDataError(
      `each record holds several questions, such as ${quoted(question.name)} and ${quoted(twin.name)}.`,
      "Give each question a record of its own, or choose with --question-column, --option-columns and --answer-column.",
    );
  }

  const extra = (role: "id" | "subject" | "rationale", fits: (column: Column) => boolean): string | null => {
    const name = given[role];
    if (name === null) return null;
    const column = name ? frame.column(name, `--${role}-column`) : namedAs(role, frame.without(taken)).find(fits);
    if (column) taken.push(column);
    return column?.name ?? null;
  };
  const known = {
    question: question.name,
    options: namesOf(options),
    answer: namesOf(answer.columns),
    ...(answer.form && { answerAs: answer.form }),
    id: extra("id", holdsText),
    subject: extra("subject", (column) => holdsText(column) && !mostly(column.texts, isNumber)),
    rationale: extra("rationale", holdsText),
  };

  const unused = frame
    .without(taken)
    .filter((column) => namedAs("passage", [column]).length > 0 || !isOfAnswers(column));
  const passage = said.passage ?? knowing(known, () => findPassage(frame, question, unused));
  const left = aboutUnused(frame.without([...taken, ...passage]));
  return { mapping: { ...known, passage: namesOf(passage) }, notes: answer.notes, unused: left };
}

function aboutUnused(columns: readonly Column[]): string[] {
  const outermost = columns.filter(({ parent }) => !parent || !columns.includes(parent));
  if (outermost.length === 0) return [];
  const advice = columns.some(({ words }) => hasWord(words, "picture"))
    ? "Models here see text alone."
    : "If the questions need one, make it their passage (--passage-column).";
  return [`Columns that are not used: ${listed(namesOf(outermost))}. ${advice}`];
}

/** Whether the table has questions at all, even if their mapping is ambiguous. */
export function holdsQuestions(frame: Frame): boolean {
  try {
    return detect(frame, {}).mapping.question !== "";
  } catch (error) {
    if (error instanceof AmbiguousDataError) return error.findings.mapping?.options !== undefined;
    throw error;
  }
}

function findParts(
  frame: Frame,
  said: { question?: Column; options?: Column[]; answer?: Column[] },
  taken: readonly Column[],
  form: AnswerForm | undefined,
): Found {
  const named = said.question ?? namedQuestion(frame.without(taken));
  const free = frame.without([...taken, ...(named ? [named] : [])]);

  const goldText = named && !said.options && form === undefined ? ownGoldText(named, frame) : undefined;
  if (named && goldText) {
    return {
      question: named,
      options: [],
      answer: { columns: said.answer ?? [goldText], form: "open-ended", notes: [] },
    };
  }

  const layouts: Iterable<Layout> = said.options
    ? [{ options: said.options }]
    : layoutsOf(frame, free, named, said.answer?.[0]);
  for (const layout of needsNoOptions(form) ? [] : layouts) {
    const { options, guessed = false } = layout;
    const question = layout.question ?? named ?? likeliestQuestion(frame.without([...taken, ...options]));
    if (!question) continue;
    const read = optionReader(frame, options, question);
    const wrongOnly = layout.wrongOnly === true || form === "right-option";
    if (!said.options && !wrongOnly && !mostly(question.rows, (row) => hasOptions(read(row)))) continue;

    const left = frame.without([...taken, question, ...options]);
    const columns = said.answer ?? layout.answer;
    const find = (): Answer => {
      if (wrongOnly) return { columns: columns ?? namedAnswer(left), form: "right-option", notes: [] };
      if (said.answer && form) return { columns: said.answer, form, notes: [] };
      const only = form ?? (isOwnShape(question, options, left) ? "from-0" : undefined);
      const forms = POINTING_FORMS.filter((candidate) => only === undefined || candidate === only);
      return findAnswer({ frame, read, given: columns, free: left, forms, testing: guessed });
    };
    const answer = knowing({ question: question.name, options: namesOf(options) }, find);
    if (!guessed) return { question, options, answer };
    if (answer.form) return { question, options, answer: { ...answer, notes: [...answer.notes, GUESSED] } };
  }

  const worked = free.find(
    ({ words, texts }) => answerRank(words) !== null && mostly(texts, (text) => finalAnswer(text) !== null),
  );
  const columns = said.answer ?? (worked ? [worked] : [...namedAnswer(free), ...namedAs("truth", free)].slice(0, 1));
  const answers = columns.flatMap(({ texts }) => texts.filter((text) => !isUnanswered(text, [])));
  const isBinary = answers.filter((text) => truthOf(text) === null).length < STRAY_ANSWERS * answers.length;
  // 0 and 1 may stand for any two classes, in either order.
  const isTrueOrFalse = isBinary && !answers.some(isNumber);
  const found = needsNoOptions(form) ? form : worked ? "open-ended" : isTrueOrFalse ? "true-or-false" : undefined;
  if (named && found) return { question: named, options: [], answer: { columns, form: found, notes: [] } };
  if (named && isBinary) {
    throw new AmbiguousDataError(
      `it has no options, and its answers in ${listed(namesOf(columns))} are 0 or 1.`,
      "If 1 means true and 0 false, give --answer-as true-or-false.",
      { mapping: { question: named.name, options: [], answer: namesOf(columns) } },
    );
  }
  throw new AmbiguousDataError(
    `no ${named ? "options" : "questions"} were found among its columns, ${listed(namesOf(frame.columns))}.`,
    "Name them with --question-column, --option-columns and --answer-column.",
    { mapping: named && { question: named.name } },
  );
}

function isOfAnswers(column: Column): boolean {
  const { words } = column;
  return answerRank(words) !== null || hasWord(words, "wrong", "option") || namedAs("options", [column]).length > 0;
}

/** Whether the columns are those that `winnow data` prints. */
function isOwnShape(question: Column, options: readonly Column[], left: readonly Column[]): boolean {
  const gold = left.find(({ name }) => name === "gold");
  return question.name === "stem" && options[0]?.name === "options" && gold?.texts.every(isNumber) === true;
}

/** The answer column in `winnow data`'s output for an open-ended dataset, whose `options` are all empty. */
function ownGoldText(question: Column, { columns }: Frame): Column | undefined {
  const hasNoOptions = columns.some(({ name, values }) => name === "options" && values.length === 0);
  return question.name === "stem" && hasNoOptions ? columns.find(({ name }) => name === "goldText") : undefined;
}

function namedAnswer(columns: readonly Column[]): Column[] {
  const rankOf = ({ words }: Column): number => answerRank(words) ?? Infinity;
  return columns
    .filter((column) => rankOf(column) < Infinity)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, 1);
}

function namesOf(columns: readonly Column[]): string[] {
  return columns.map(({ name }) => name);
}

/** If `find` throws, adds the mapping so far to the error, so that the column mapper starts from it. */
function knowing<T>(mapping: Mapping, find: () => T): T {
  try {
    return find();
  } catch (error) {
    throw error instanceof AmbiguousDataError ? error.with({ mapping }) : error;
  }
}
