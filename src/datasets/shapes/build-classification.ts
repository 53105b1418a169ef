// Builds the questions of a classification set. They share one list of options: the classes.
import { counted } from "../../core/format-text.ts";
import { at, uniqueNames } from "../../core/lists.ts";
import type { Class, Question } from "../../core/question.ts";
import { checkNumbering, classesAmong, matchLabels } from "../classes/match-labels.ts";
import { MAX_CLASSES, parseClasses } from "../classes/check-classes.ts";
import { AmbiguousDataError } from "../errors.ts";
import type { LeftOutRow } from "../parsed-dataset.ts";
import { quoted, quoteList } from "../quote-for-messages.ts";
import { isNumber } from "./cells/values.ts";
import type { Column, DataFrame } from "./data-frame.ts";
import type { ColumnMapping } from "./mapping.ts";
import { createOtherColumnsReader } from "./other-columns.ts";

/** What Hugging Face's sets have where a label is withheld. */
const WITHHELD = "-1";

/** `given` are the classes, if the user has listed them. Otherwise they are the distinct labels. */
export function buildClassification(
  frame: DataFrame,
  mapping: ColumnMapping,
  given?: Class[],
): { questions: Question[]; leftOut: LeftOutRow[]; notes: string[] } {
  const textIn = (name?: string | null): Column["textAt"] =>
    name ? frame.column(name, "The mapping").textAt : () => "";
  const parts = [...mapping.passage, mapping.question].map(textIn);
  const [labelOf, idOf, subjectOf] = [textIn(mapping.answer[0]), textIn(mapping.id), textIn(mapping.subject)];
  const rationaleOf = textIn(mapping.rationale);
  const otherColumnsOf = createOtherColumnsReader(frame, mapping);
  const labels = frame.validRows.map(labelOf).filter(Boolean);
  // Among numbers, -1 is often a class.
  const named = labels.filter((label) => label !== WITHHELD);
  const listed = given ? parseClasses(given) : classesAmong(named.some(isNumber) ? labels : named);
  checkCount(listed, mapping);
  const options = listed.map(({ name }) => name);
  const { indices, countedFrom } = matchLabels(labels, listed);
  if (countedFrom !== undefined) checkNumbering(labels, listed, "it", { mapping });
  // The classes keep these numbers, so that a file of examples is counted in the same way.
  const classes =
    countedFrom === undefined
      ? listed
      : listed.map((one, index) => ({ ...one, label: one.label ?? String(index + countedFrom) }));

  const questions: Question[] = [];
  const leftOut: LeftOutRow[] = [];
  for (const [index, row] of frame.rows.entries()) {
    const stem = parts
      .map((get) => get(row))
      .filter(Boolean)
      .join("\n\n");
    const reason = row.fault ?? (stem === "" ? "its text is blank" : undefined);
    if (reason !== undefined) {
      leftOut.push({ place: row.place, reason });
      continue;
    }
    const [label, rationale, columns] = [labelOf(row), rationaleOf(row), otherColumnsOf(row)];
    const gold = indices.get(label) ?? null;
    if (gold === null && label !== "" && label !== WITHHELD) {
      leftOut.push({ place: row.place, reason: "its label is none of the classes", value: quoted(label) });
      continue;
    }
    questions.push({
      id: idOf(row) || String(index + 1),
      stem,
      options,
      gold,
      subject: subjectOf(row) || null,
      classes,
      ...(rationale && { rationale }),
      ...(columns && { columns }),
    });
  }
  for (const [index, id] of uniqueNames(questions.map(({ id }) => id)).entries()) at(questions, index).id = id;

  const merged = given ? [] : [...indices].filter(([label, index]) => label !== options[index]).map(([label]) => label);
  const notes = [
    merged.length > 0 &&
      `Labels that differ only in case or spacing are one class. These are the rarer spellings: ${quoteList(merged)}.`,
    countedFrom !== undefined &&
      `Its labels count the classes from ${countedFrom}: ${countedFrom} is ${quoted(at(options, 0))}.`,
    options.every(isNumber) &&
      !classes[0]?.description &&
      "Its classes are bare numbers, which tell a model little. Name them (--classes).",
  ];
  return { questions, leftOut, notes: notes.filter((note) => note !== false) };
}

function checkCount({ length }: readonly Class[], mapping: ColumnMapping): void {
  if (length >= 2 && length <= MAX_CLASSES) return;
  const advice = length < 2 ? "List its classes in a file (--classes)." : "Name its class column with --answer-column.";
  const problem = `it has ${counted(length, "distinct label")}, and a classification set has from 2 to ${counted(MAX_CLASSES, "label")}.`;
  throw new AmbiguousDataError(length === 0 ? "it has no labels." : problem, advice, { mapping });
}
