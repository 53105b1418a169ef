// The state of "Use this on new rows". It survives closing the dialog, but not a reload.
import { signal } from "@preact/signals";
import { AmbiguousDataError } from "../../datasets/errors.ts";
import type { Mapping } from "../../datasets/shapes/mapping.ts";
import type { Experiment } from "../../experiment/schema.ts";
import type { Prediction, PredictionJob } from "../../session/predict/predict.ts";
import type { Progress } from "../../session/progress-text.ts";
import { runPrediction } from "../../worker/run-prediction.ts";
import { describeError } from "../describe-error.ts";
import { requestConsent } from "../model-server/request-consent.ts";
import { client, service } from "../state/library.ts";
import { acquireWakeLock } from "../state/wake-lock.ts";

export interface Choices {
  run: string;
  arm: number;
  file: File | null;
  /** What the user has chosen in place of the run's sheet and column. */
  mapping: Pick<Mapping, "sheet" | "question">;
  minConfidence: number | null;
}

/** What a file offers. Either it has `rows`, or there is a `problem`. */
export interface Inspection {
  sheets: string[];
  names: string[];
  questionColumn?: string;
  rows?: number;
  problem?: string;
}

export const choices = signal<Choices | null>(null);
/** Null unless rows are being answered. */
export const progress = signal<Pick<Progress, "text" | "fraction"> | null>(null);
export const ending = signal<Pick<Prediction, "output" | "error"> | null>(null);

export function choose(changed: Choices): void {
  choices.value = changed;
  ending.value = null;
}

export async function inspect(chosen: Choices): Promise<Inspection | null> {
  if (!chosen.file) return null;
  try {
    return { sheets: [], ...(await service.predictions.inspect(await createJob(chosen, chosen.file))) };
  } catch (error) {
    const { sheets = [], columns = [] } = (error instanceof AmbiguousDataError && error.findings.preview) || {};
    return { sheets, names: columns, problem: describeError(error) };
  }
}

export async function startPrediction(chosen: Choices, file: File): Promise<void> {
  ending.value = null;
  progress.value = { text: "Starting", fraction: null };
  const releaseWakeLock = acquireWakeLock();
  try {
    const job = await createJob(chosen, file);
    const experiment = (await requestConsent(job.experiment)) as Experiment | null;
    if (experiment)
      ending.value = await runPrediction(client, { ...job, experiment }, {}, (now) => (progress.value = now));
  } catch (error) {
    ending.value = { error: describeError(error) };
  } finally {
    progress.value = null;
    releaseWakeLock();
  }
}

async function createJob({ run, arm, mapping, minConfidence }: Choices, file: File): Promise<PredictionJob> {
  const setup = await service.predictions.setup(run, arm);
  // Spreadsheets use the system's number format, and the browser's locale is the best guess at that.
  const decimalComma = (0.5).toLocaleString().includes(",");
  return { ...setup, mapping: { ...setup.mapping, ...mapping }, file, minConfidence: minConfidence ?? 0, decimalComma };
}
