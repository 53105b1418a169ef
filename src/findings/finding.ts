// The contents of findings/summary.json, from which the front page and the docs are drawn.
import type { Interval } from "../stats/intervals.ts";

export interface StudySummary {
  /** The model's file, without its extension. Empty until there is a result. */
  model: string;
  findings: Finding[];
}

/** One claim, and what the study found. */
export interface Finding {
  id: string;
  claim: string;
  /** What the paper reports, or that neither tests it. */
  paper: string;
  /** What each figure's difference is of. */
  measure: string;
  verdict: "Confirmed" | "Contradicted" | "Not settled at this size";
  /** The rest of the sentence that starts with the verdict. */
  because: string;
  /** The experiment that the sentence quotes. */
  experiment: string;
  figures: Figure[];
}

/** One paired comparison. Each "before→after" text has the baseline's value first. */
export interface Figure {
  experiment: string;
  setting: string;
  method: string;
  /** False for a figure that is shown for context, and is no test of the claim. */
  decides: boolean;
  /** Those that both sides answered. */
  questions: number;
  /** Null if there are none. */
  gap: { difference: number; interval: Interval; sign: -1 | 0 | 1 } | null;
  scores: string;
  /** Per question. */
  calls: string;
  tokens: string;
}
