import type { Cost, Flag, Outcome } from "../core/item.ts";
import type { Question } from "../core/question.ts";
import type { EngineReport } from "../engines/report.ts";
import type { Summary } from "../stats/summary.ts";
import type { AnswerSet } from "../runner/server-answer-set.ts";
import type { Arm } from "../experiment/arms.ts";
import type { Correction } from "../experiment/corrections.ts";
import type { ResizedExample } from "../experiment/example-set.ts";
import type { ExampleSetKey } from "../experiment/example-sampler.ts";
import type { Experiment } from "../experiment/schema.ts";
import type { WrittenExamples } from "../runner/write-examples.ts";

export const STATUSES = ["running", "finished", "stopped", "failed"] as const;
export type Status = (typeof STATUSES)[number];

export interface Environment extends EngineReport {
  winnow: string;
  /** Absent where the library ran a model of its caller's. */
  browser?: string;
  /** False where every prompt was computed whole, with no answer cache. */
  reuse: boolean;
  /** Set where it took no answer that another run had cached. */
  fresh?: true;
  /** The hash of the link that the run was made from. */
  reproduces?: string;
}

export interface ArmResult extends Arm {
  /** How many questions it asks in all. */
  size: number;
  accuracy: number | null;
  outcomes: Partial<Record<Outcome, number>>;
  flags: Partial<Record<Flag, number>>;
  /** Calls that it shared, or took from the cache, count too. The work that they took is its own only in a timed run. */
  cost: Cost;
  /** A threshold or a prior, where the method has one. */
  fitted: Record<string, unknown>;
}

/** The examples that preceded every showing of this many options. */
export interface ShownExamples extends ExampleSetKey {
  dataset: string;
  optionCount: number;
  examples: ResizedExample[];
}

/** A failure that the run went on from by itself. */
export interface Restart {
  at: string;
  cause: "gpu" | "worker" | "hang" | "browser";
  message: string;
  /** The most tokens in a GPU pass from then on. */
  largestChunk?: number;
}

/** A run without its questions and items, which are stored apart. */
export interface RunRecord extends Summary {
  id: string;
  status: Status;
  /** Why it failed. */
  error?: string;
  /** The downloaded model that it failed to load, whose stored files may be at fault. */
  unloadable?: string;
  restarts?: Restart[];
  startedAt: string;
  experiment: Experiment;
  environment: Environment;
  /** Items that have ended, of all, and the cohorts that every arm has finished. Only those are in the figures. */
  progress: { done: number; total: number; cohorts: number };
  cost: Cost;
  warnings: string[];
  /** The rules without a setting that changed what it asked. */
  corrections: Correction[];
  /** The version of the formats that it was stored in, if that was an earlier one. */
  migratedFrom?: 1;
  demonstrations: (Question & { dataset: string })[];
  demonstrationSets: ShownExamples[];
  /** Where a model had to write the worked examples itself. */
  writtenExamples: WrittenExamples[];
  arms: ArmResult[];
  /** Where its servers' answers are cached in this browser. It is in no run file. */
  answerSets?: AnswerSet[];
  /** For a run that was opened from a file: the first things in it that do not add up, and how many there are. */
  opened?: { file: string; problems: string[]; count: number };
}
