// Builds the questions of a classification set. They share one list of options: the classes.
import { at, uniqueNames } from "../../core/lists.ts";
import type { Question } from "../../core/question.ts";
import type { LeftOutRow } from "../parsed-dataset.ts";
import type { Column, DataFrame } from "./data-frame.ts";
import type { ColumnMapping } from "./mapping.ts";
import { createOtherColumnsReader } from "./other-columns.ts";

export function buildClassification(
  frame: DataFrame,
  mapping: ColumnMapping,
): { questions: Question[]; leftOut: LeftOutRow[]; notes: string[] } {
  const textIn = (name?: string | null): Column["textAt"] =>
    name ? frame.column(name, "The mapping").textAt : () => "";
  const parts = [...mapping.passage, mapping.question].map(textIn);
  const [labelOf, idOf, subjectOf] = [textIn(mapping.answer[0]), textIn(mapping.id), textIn(mapping.subject)];
  const rationaleOf = textIn(mapping.rationale);
  const otherColumnsOf = createOtherColumnsReader(frame, mapping);
  // Sorted, so that the prompt does not depend on the order of the rows.
  const options = [...new Set(frame.validRows.map(labelOf))]
    .filter(Boolean)
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  const classes = options.map((name) => ({ name }));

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
    questions.push({
      id: idOf(row) || String(index + 1),
      stem,
      options,
      gold: label === "" ? null : options.indexOf(label),
      subject: subjectOf(row) || null,
      classes,
      ...(rationale && { rationale }),
      ...(columns && { columns }),
    });
  }
  for (const [index, id] of uniqueNames(questions.map(({ id }) => id)).entries()) at(questions, index).id = id;
  return { questions, leftOut, notes: [] };
}
