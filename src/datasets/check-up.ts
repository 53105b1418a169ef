// The check-up: statistics and warnings about a dataset, shown before it is run.
import { counted } from "../core/format-text.ts";
import { at, groupBy, sum, times } from "../core/lists.ts";
import {
  type Class,
  hasAnswer,
  isLabelled,
  type LabelledQuestion,
  longestScore,
  type Question,
} from "../core/question.ts";
import { duplicateKey } from "./duplicates.ts";
import type { ParsedDataset, LeftOutRow, DatasetReference } from "./parsed-dataset.ts";
import { joinFirst, quoted, quoteList } from "./quote-for-messages.ts";
import { refersToOthers } from "./referring-options.ts";
import { ANSWER_FORM_TITLES } from "./shapes/answer-forms.ts";
import type { Mapping } from "./shapes/mapping.ts";

/** Each finding names at most this many rows or questions, and counts the rest. */
const NAMED_ROWS = 50;
const NAMED_QUESTIONS = 3;
const SHOWN_QUESTIONS = 3;

export interface CheckUp {
  questions: number;
  /** How many have a right answer. */
  labelled: number;
  subjects: number;
  /** How many rows gave no question. */
  leftOut: number;
  /** Option counts, each with the number of questions that have it. */
  optionCounts: [options: number, questions: number][];
  /** The number of right answers at each position. Empty for a classification set. */
  positions: number[];
  /** The accuracy of guessing, and of always picking the longest option or the commonest class. Null with no right answers. */
  baselines: { chance: number; longest: number; commonest?: number } | null;
  /** Sentences about how the file was read and which rows were left out. */
  notes: string[];
  /** Sentences about problems in the questions. */
  findings: string[];
  first: Question[];
}

export function checkUp(dataset: Pick<ParsedDataset, "questions" | "leftOut" | "notes">): CheckUp {
  const { questions, leftOut, notes } = dataset;
  const labelled = questions.filter(isLabelled);
  const byCount = [...groupBy(questions, ({ options }) => options.length)].sort(([a], [b]) => a - b);
  const byPosition = groupBy(labelled, ({ gold }) => gold);
  const share = (score: (question: LabelledQuestion) => number): number => sum(labelled.map(score)) / labelled.length;

  const classes = questions[0]?.classes;
  const positions = times(
    labelled.length > 0 ? (byCount.at(-1)?.[0] ?? 0) : 0,
    (gold) => byPosition.get(gold)?.length ?? 0,
  );
  const commonest = classes && { commonest: Math.max(...positions) / labelled.length };

  const seen = new Set<string>();
  const findings: [Question[], string][] = [
    [questions.filter((question) => seen.size === seen.add(duplicateKey(question)).size), "the same as an earlier one"],
    [
      questions.filter(({ options }) => !classes && new Set(options).size < options.length),
      "with the same option twice",
    ],
    [questions.filter(refersToOthers), 'with an option that refers to others, like "none of the above"'],
    [questions.filter((question) => !hasAnswer(question)), "with no right answer, to be asked but not marked"],
  ];
  return {
    questions: questions.length,
    labelled: labelled.length,
    subjects: new Set(questions.flatMap(({ subject }) => subject ?? [])).size,
    leftOut: leftOut.length,
    optionCounts: byCount.map(([count, having]) => [count, having.length]),
    positions: classes ? [] : positions,
    baselines:
      labelled.length > 0
        ? { chance: share(({ options }) => 1 / options.length), longest: share(longestScore), ...commonest }
        : null,
    notes: [
      ...formatLeftOut(leftOut, NAMED_ROWS),
      ...notes,
      ...(classes ? describeClassSizes(classes, positions) : []),
    ],
    findings: findings.flatMap(([found, what]) => {
      const ids = found.map(({ id }) => id);
      return ids.length > 0 ? `${counted(ids.length, "question")} ${what}: id ${joinFirst(ids, NAMED_QUESTIONS)}.` : [];
    }),
    first: questions.slice(0, SHOWN_QUESTIONS),
  };
}

function describeClassSizes(classes: readonly Class[], sizes: readonly number[]): string[] {
  if (sizes.length === 0) return [];
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  const named = (size: number): string => `${counted(size, "row")} (${quoted(at(classes, sizes.indexOf(size)).name)})`;
  return [
    least === most ? `Each class has ${counted(most, "row")}.` : `Classes have from ${named(least)} to ${named(most)}.`,
  ];
}

export function formatLeftOut(leftOut: readonly LeftOutRow[], named: number): string[] {
  const byReason = [...groupBy(leftOut, ({ reason }) => reason)].sort(([, a], [, b]) => b.length - a.length);
  const lines = byReason.slice(0, named).map(([reason, rows]) => {
    const places = rows.map(({ place, value }) => (value === undefined ? place : `${place} (${value})`));
    return `Left out, because ${reason}${rows.length > 1 ? ` (${counted(rows.length, "row")})` : ""}: ${joinFirst(places, named)}.`;
  });
  const others = sum(byReason.slice(named).map(([, rows]) => rows.length));
  return others > 0 ? [...lines, `Left out for other reasons: ${counted(others, "row")}.`] : lines;
}

/** The whole check-up, for a terminal. */
export function formatCheckUp(name: string, set: { checkUp: CheckUp; reference: DatasetReference }): string[] {
  const { positions, findings, notes } = set.checkUp;
  const { size, baselines } = formatFigures(set.checkUp);
  const byPosition = positions.map((count) => count.toLocaleString("en-US")).join(" / ");
  const figures = [byPosition && `Right answers by position: ${byPosition}.`, baselines];
  const details = [formatMapping(set.reference.mapping ?? {}), ...figures, ...findings, ...notes];
  const lines = [`${name}: ${size}.`, ...details.flatMap((line) => (line ? `  ${line}` : []))];
  // Ids and file names come from the user, so control characters are removed.
  return lines.map((line) => line.replace(/\p{Cc}/gu, " "));
}

/** The size and the baselines of a check-up, as text. */
export function formatFigures(figures: CheckUp): { size: string; baselines: string | null } {
  const { questions, subjects, optionCounts, baselines } = figures;
  const counts = optionCounts.map(([options, having]) => `${options} (${having.toLocaleString("en-US")})`);
  const [only, ...others] = optionCounts;
  const options = others.length > 0 ? `with ${counts.join(", ")} options` : `with ${only?.[0] || "no"} options`;
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  return {
    size: `${counted(questions, "question")} ${options}${subjects > 1 ? `, in ${subjects} subjects` : ""}`,
    baselines:
      baselines &&
      `Guessing scores ${percent(baselines.chance)}, and picking the ${baselines.commonest ? "commonest class" : "longest option"} ${percent(baselines.commonest ?? baselines.longest)}.`,
  };
}

/** Says which column had which role. Null if the questions were not read from columns. */
export function formatMapping(mapping: Mapping): string | null {
  const { sheet, question, passage, options, answer, answerAs, subject } = mapping;
  if (question === undefined) return null;
  const roles = { sheet, passage, question, options, answer, subject };
  const parts = Object.entries(roles).flatMap(([role, names]) => {
    const list = [names ?? []].flat();
    const form = role === "answer" && answerAs ? ` as ${ANSWER_FORM_TITLES[answerAs]}` : "";
    return list.length > 0 || form ? `${role} ${quoteList(list)}`.trim() + form : [];
  });
  return `Read with ${parts.join("; ")}.`;
}
