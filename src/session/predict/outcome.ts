// Gives each row its answer or leaves it blank, and says which were left blank and why.
import { counted } from "../../core/format-text.ts";
import type { Flag } from "../../core/item.ts";
import { at, groupBy } from "../../core/lists.ts";
import type { NewRow } from "../../datasets/read-new-rows.ts";
import type { RowAnswer } from "../../exports/answered-rows.ts";
import type { RowResult } from "./row-results.ts";

const NAMED_ROWS = 5;
const BLANK: RowAnswer = { answer: null, runnerUp: null, confidence: null };

const FLAG_NOTES: Partial<Record<Flag, string>> = {
  "near-tie": "The choice was within the model's numerical noise, and may go the other way another time",
  unreliable: "The answer may be corrupt, since this GPU miscomputes a prompt that does not fit one pass",
};

export interface Outcome {
  answers: RowAnswer[];
  summary: string;
  notes: string[];
  /** Set if a row failed, or if the model answered none. */
  isFaulty: boolean;
}

/** `results` has one for each row, which is null if the row was not asked. */
export function settleRows(
  rows: readonly NewRow[],
  results: readonly (RowResult | null)[],
  minConfidence = 0,
): Outcome {
  const isUnsure = (result: RowResult | null): boolean =>
    result?.outcome === "answered" && (result.confidence ?? 0) < minConfidence;
  const answers = results.map((result) =>
    result && isUnsure(result) ? { ...BLANK, confidence: result.confidence } : (result ?? BLANK),
  );
  const all = rows.map(({ place, question }, index) => ({ place, question, result: at(results, index) }));
  const name = (some: typeof all): string => {
    const places = some.slice(0, NAMED_ROWS).map(({ place }) => place);
    return (
      places.join(", ") +
      (some.length > NAMED_ROWS ? ` and ${(some.length - NAMED_ROWS).toLocaleString("en-US")} more` : "")
    );
  };

  const unanswered = all.filter(({ result }) => result?.outcome !== "answered");
  const byCause = groupBy(unanswered, ({ question, result }) => result?.outcome ?? question);
  const notes = Array.from(byCause.values(), (same) => {
    const { question, result } = at(same, 0);
    return `No answer for ${name(same)}: ${typeof question === "string" ? `${question}.` : (result?.error ?? "")}`;
  });
  for (const [flag, note] of Object.entries(FLAG_NOTES)) {
    const flagged = all.filter(({ result }) => result?.flags.includes(flag as Flag));
    if (flagged.length > 0) notes.push(`${note}: ${name(flagged)}.`);
  }
  const unrated = all.filter(({ result }) => result?.outcome === "answered" && result.confidence === null);
  if (unrated.length > 0) notes.push(`No confidence for ${name(unrated)}: a single written reply has no probability.`);

  const unsure = results.filter(isUnsure).length;
  const answered = (rows.length - unanswered.length - unsure).toLocaleString("en-US");
  const left =
    minConfidence > 0 ? ` Left blank for a confidence under ${minConfidence}: ${counted(unsure, "row")}.` : "";
  const isFaulty = byCause.has("failed") || unanswered.length === rows.length;
  return { answers, summary: `Answered ${answered} of ${counted(rows.length, "row")}.${left}`, notes, isFaulty };
}
