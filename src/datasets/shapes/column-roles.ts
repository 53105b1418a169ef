// Reads and edits a mapping one column at a time, for the page's column mapper.
import { needsNoOptions } from "./answer-forms.ts";
import type { Mapping } from "./mapping.ts";

export const COLUMN_ROLES = {
  unused: "Not used",
  question: "Question",
  questionAndOptions: "Question and options",
  passage: "Passage",
  options: "Option",
  answer: "Answer",
  id: "Id",
  subject: "Subject",
  rationale: "Worked solution",
};
export type ColumnRole = keyof typeof COLUMN_ROLES;

const SINGLE = ["id", "subject", "rationale"] as const;
const SEVERAL = ["passage", "options", "answer"] as const;

export function roleOf(mapping: Mapping, column: string): ColumnRole {
  if (mapping.question === column) return mapping.options?.includes(column) ? "questionAndOptions" : "question";
  return (
    SINGLE.find((role) => mapping[role] === column) ??
    SEVERAL.find((role) => mapping[role]?.includes(column)) ??
    "unused"
  );
}

/** Assigns a role to a column. Unset roles stay unset, so they are still detected. `columns` gives the order. */
export function withRole(mapping: Mapping, column: string, role: ColumnRole, columns: readonly string[]): Mapping {
  const changed = { ...mapping };
  if (mapping.question === column) delete changed.question;
  for (const key of SINGLE) if (mapping[key] === column) changed[key] = null;
  for (const key of SEVERAL) if (mapping[key]) changed[key] = mapping[key].filter((name) => name !== column);

  if (role === "questionAndOptions") Object.assign(changed, { question: column, options: [column] });
  else if (role === "passage" || role === "options" || role === "answer") {
    // Only flags take several answer columns.
    const others = role === "answer" && mapping.answerAs !== "flags" ? [] : (changed[role] ?? []);
    const later = others.findIndex((name) => columns.indexOf(name) > columns.indexOf(column));
    changed[role] = others.toSpliced(later < 0 ? others.length : later, 0, column);
  } else if (role !== "unused") changed[role] = column;

  if (changed.options?.length === 0 && !needsNoOptions(changed.answerAs)) delete changed.options;
  const fitsAnyColumn = changed.answerAs === "flags" || changed.answerAs === "class";
  if (!fitsAnyColumn && changed.answer?.join() !== mapping.answer?.join()) delete changed.answerAs;
  return changed;
}
