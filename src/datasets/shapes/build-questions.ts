// Builds questions from rows, given a complete mapping.
import { counted } from "../../core/format-text.ts";
import { at, uniqueNames } from "../../core/lists.ts";
import type { Question } from "../../core/question.ts";
import type { LeftOutRow } from "../parsed-dataset.ts";
import { quoted } from "../quote-for-messages.ts";
import { finalAnswer, solutionSteps } from "./cells/gsm8k-solution.ts";
import { isUnanswered, matchAnswerLoosely } from "./cells/match-answer.ts";
import { splitOptions } from "./cells/option-labels.ts";
import { createOptionReader } from "./cells/option-reader.ts";
import type { Choice } from "./cells/parse-choices.ts";
import { parseTrueOrFalse, textOf } from "./cells/values.ts";
import { quoteAnswer, readAnswer } from "./columns/find-answer.ts";
import type { Column, DataFrame, Row } from "./data-frame.ts";
import type { ColumnMapping } from "./mapping.ts";
import { createOtherColumnsReader } from "./other-columns.ts";

const PADDING = "N/A";

type Fault = Omit<LeftOutRow, "place">;
type OptionsAndAnswer = Pick<Question, "options" | "gold" | "goldText" | "rationale"> & { padded?: boolean };

export function buildQuestions(
  frame: DataFrame,
  mapping: ColumnMapping,
): { questions: Question[]; leftOut: LeftOutRow[]; notes: string[] } {
  const column = (name: string): Column => frame.column(name, "The mapping");
  const textIn = (name: string | null): Column["textAt"] => (name === null ? () => "" : column(name).textAt);
  const question = column(mapping.question);
  const [options, answer] = [mapping.options.map(column), mapping.answer.map(column)];
  const passages = mapping.passage.map(textIn);
  const [idOf, subjectOf, rationaleOf] = [textIn(mapping.id), textIn(mapping.subject), textIn(mapping.rationale)];
  const choicesOf = createOptionReader(frame, options, question);
  const otherColumnsOf = createOtherColumnsReader(frame, mapping);
  // A short row may lack trailing options, but only if it reaches the answer column.
  const needed = [question, ...(answer.length > 0 ? answer : options.slice(0, 2))];

  const questions: Question[] = [];
  const leftOut: LeftOutRow[] = [];
  let padded = 0;
  const lackingPassage: string[] = [];
  for (const [index, row] of frame.rows.entries()) {
    const choices = choicesOf(row);
    const { asked, isReordered } = questionText(row, question, options, choices);
    const stem = [...passages.map((get) => get(row)), asked].filter(Boolean).join("\n\n");
    const isBlank = stem === "" && choices.every(({ text }) => text === "") && textOf(readAnswer(answer, row)) === "";

    let read: OptionsAndAnswer | Fault;
    if (row.fault !== undefined) read = { reason: row.fault };
    else if (isBlank && !hasOtherText(row)) continue;
    else if (row.short !== undefined && needed.some(({ get }) => get(row) === undefined)) read = { reason: row.short };
    else if (stem === "") read = { reason: "its question is blank" };
    else if (isReordered && mapping.answerAs === "label") read = { reason: "it lists its options in two orders" };
    else read = resolveAnswer(row, choices, answer, mapping.answerAs);

    if ("reason" in read) {
      leftOut.push({ place: row.place, ...read });
      continue;
    }
    const { options: texts, gold, goldText } = read;
    const rationale = rationaleOf(row) || read.rationale;
    const columns = otherColumnsOf(row);
    if (read.padded) padded++;
    if (passages.length > 0 && stem === asked) lackingPassage.push(row.place);
    questions.push({
      id: idOf(row) || String(index + 1),
      stem,
      options: texts,
      gold,
      subject: subjectOf(row) || null,
      ...(rationale && { rationale }),
      ...(goldText && { goldText }),
      ...(columns && { columns }),
    });
  }

  for (const [index, id] of uniqueNames(questions.map(({ id }) => id)).entries()) at(questions, index).id = id;
  const notes = padded > 0 ? [`Trailing "${PADDING}" options were taken off ${counted(padded, "question")}.`] : [];
  if (lackingPassage[0] !== undefined) {
    notes.push(
      `The passage is blank for ${counted(lackingPassage.length, "question")}, first in ${lackingPassage[0]}. ` +
        "If they share the one above, write it in each.",
    );
  }
  return { questions, leftOut, notes };
}

/** The question without any list of its options. A line after the options is kept. */
function questionText(
  row: Row,
  question: Column,
  [first, second]: readonly Column[],
  choices: readonly Choice[],
): { asked: string; isReordered?: boolean } {
  const written = question.textAt(row);
  if (first === question) return { asked: splitOptions(written)?.stem ?? written };
  const cell = second ? undefined : first?.get(row);
  const inCell = typeof cell === "string" && cell.includes("\n") ? splitOptions(textOf(cell)) : null;
  const closing = inCell && !inCell.hasLead && inCell.stem !== "" ? `\n\n${inCell.stem}` : "";

  const texts = choices.map(({ text }) => text.toLowerCase()).filter(Boolean);
  const lowerCase = written.toLowerCase();
  const repeated = texts.length > 1 && texts.every((text) => lowerCase.includes(text)) ? splitOptions(written) : null;
  const listed = repeated?.options.map(({ text }) => text.toLowerCase()) ?? [];
  // In "He (A) go (B) home", the options are the sentence.
  const isList = repeated?.hasLead && (written.includes("\n") || /[?.:？。：]$/.test(repeated.stem));
  if (!isList || listed.toSorted().join("\n") !== texts.toSorted().join("\n")) return { asked: written + closing };
  return { asked: repeated.stem + closing, isReordered: listed.some((text, index) => text !== texts[index]) };
}

/** Tells a record with unexpected field names from an unfilled template row, which has at most a number. */
function hasOtherText({ fields }: Row): boolean {
  return [...fields.values()].some((value) => /\p{L}.*\s/u.test(textOf(value)));
}

function resolveAnswer(
  row: Row,
  choices: Choice[],
  columns: Column[],
  form: ColumnMapping["answerAs"],
): OptionsAndAnswer | Fault {
  const answer = readAnswer(columns, row);
  const text = textOf(answer);
  if (form === "open-ended") {
    const result = finalAnswer(text);
    return { options: [], gold: null, goldText: result ?? text, rationale: result === null ? "" : solutionSteps(text) };
  }
  if (form === "true-or-false") {
    const truth = parseTrueOrFalse(text);
    if (truth === null && !isUnanswered(answer, []))
      return { reason: "its answer is neither true nor false", value: quoted(text) };
    return { options: ["True", "False"], gold: truth === null ? null : Number(!truth) };
  }
  if (form === "right-option") {
    return text === "" ? { reason: "its right option is blank" } : cleanOptions([{ text, labels: [] }, ...choices], 0);
  }
  const carriesFlags = columns.length === 0 && choices.some(({ right }) => right !== undefined);
  const unmarked = cleanOptions(choices, null);
  if (
    form === undefined ||
    form === "class" ||
    "reason" in unmarked ||
    (!carriesFlags && isUnanswered(answer, choices))
  )
    return unmarked;

  const golds = matchAnswerLoosely(answer, choices, form);
  if (golds.length === 1) return cleanOptions(choices, at(golds, 0));
  const value = columns.length > 0 ? quoteAnswer(columns, row) : undefined;
  if (golds.length > 1) return { reason: "it has more than one right answer", value };
  return { reason: form === "flags" ? "no option is marked as right" : "its answer names no option", value };
}

/** Removes blank options and trailing padding, and updates the right answer's index. */
function cleanOptions(choices: readonly Choice[], gold: number | null): OptionsAndAnswer | Fault {
  const right = gold === null ? undefined : choices[gold];
  const filled = choices.filter(({ text }) => text !== "");
  if (filled.length < 2) return { reason: "it has fewer than two options" };
  const last = filled.findLastIndex((choice) => choice.text !== PADDING || choice === right);
  const kept = filled.slice(0, Math.max(last + 1, 2));
  return {
    options: kept.map(({ text }) => text),
    gold: right ? kept.indexOf(right) : null,
    padded: kept.length < filled.length,
  };
}
