import type { Class, Question } from "../core/question.ts";
import { sha256 } from "../io/hash.ts";
import type { Mapping } from "./shapes/mapping.ts";

/** Where questions come from, and how they are read. */
export interface DatasetReference {
  /** A catalogue name, `hf:owner/name`, a URL or a file. */
  source: string;
  /** A hash of the questions, not of the file's bytes: the same set saved another way has the same pin. */
  pin: string | null;
  config?: string;
  split?: string;
  mapping?: Mapping;
  /** The classes of a classification set. Default: its distinct labels. */
  classes?: Class[];
}

export interface LeftOutRow {
  /** The location in the file, such as "row 3". */
  place: string;
  /** Rows are grouped by reason, so details of a single row go in `value`. */
  reason: string;
  value?: string;
}

/** Questions in file order, and how they were read. */
export interface ParsedDataset {
  questions: Question[];
  mapping: Mapping;
  leftOut: LeftOutRow[];
  notes: string[];
  /** A note that lists the unused columns. It is not shown for catalogue datasets. */
  unused?: string[];
  /** Replaces the prompt's instruction when the options are not answers but, say, passages. */
  instruction: string | null;
}

export function computePin(questions: readonly Question[]): Promise<string> {
  const classes = questions[0]?.classes;
  const rows = questions.map(({ id, stem, options, gold, subject, rationale, goldText }) => {
    return [
      id,
      stem,
      classes ? [] : options,
      gold,
      subject,
      ...((rationale ?? goldText) === undefined ? [] : [rationale, goldText]),
    ];
  });
  return sha256(JSON.stringify(classes ? { classes, rows } : rows));
}
