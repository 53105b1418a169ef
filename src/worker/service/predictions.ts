// The worker's side of answering new rows.
import { InputError } from "../../core/errors.ts";
import { isRight } from "../../core/item.ts";
import type { NewRows } from "../../datasets/read-new-rows.ts";
import { confidenceOf } from "../../methods/confidence.ts";
import { methodResults } from "../../results/method-result.ts";
import type { Curves } from "../../results/report/confidence-table.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { Prediction, PredictionJob, PredictionOptions } from "../../session/predict/predict.ts";
import { type PredictionSetup, setupFromRun } from "../../session/predict/setup.ts";
import type { Progress } from "../../session/progress-text.ts";
import { confidenceCurve, roundConfidence } from "../../stats/confidence-curve.ts";
import type { Store } from "../../storage/store.ts";
import type { ServiceContext } from "./context.ts";

/** Once per worker. */
export async function run(
  context: ServiceContext,
  job: PredictionJob,
  options: PredictionOptions,
  onProgress: (progress: Progress, state: Prediction) => void,
): Promise<Prediction> {
  return (await import("../../session/predict/predict.ts")).predict(job, options, context, onProgress);
}

export async function setup({ store }: ServiceContext, id: string, arm: number): Promise<PredictionSetup> {
  const record = { ...(await getRecord(store, id)), ...(await store.getExamples(id)) };
  return setupFromRun(record, await store.getAskedQuestions(id), arm);
}

/** Reads the file as `run` would. */
export async function inspect(
  _: ServiceContext,
  { file, mapping, classes }: PredictionJob,
): Promise<Pick<NewRows, "names" | "questionColumn"> & { rows: number }> {
  const { readRowsFile } = await import("../../session/predict/predict.ts");
  const { names, questionColumn, rows } = await readRowsFile(file, mapping, classes);
  return { names, questionColumn, rows: rows.length };
}

/** Each method's accuracy against the share of its answers that is kept, over all repeats. */
export async function curves({ store }: ServiceContext, id: string): Promise<Curves> {
  const record = await getRecord(store, id);
  const numbered = { ...record, arms: record.arms.map((arm, index) => ({ ...arm, index })) };
  const found: Curves = {};
  for (const { row, arms } of methodResults(numbered).flat()) {
    const answers = [];
    for (const { index } of row.accuracy === null ? [] : arms) {
      for await (const { cohort, item } of store.scoredItems(id, index, new Set())) {
        if (cohort >= record.progress.cohorts || item.outcome === "pending") continue;
        const [{ confidence }, right] = [confidenceOf(item), isRight(item)];
        if (confidence !== null && right !== null)
          answers.push({ confidence: roundConfidence(confidence), isRight: right });
      }
    }
    found[row.arm] = confidenceCurve(answers);
  }
  return found;
}

async function getRecord(store: Store, id: string): Promise<RunRecord> {
  const record = await store.getRecord(id);
  if (!record) throw new InputError("That run is not stored in this browser.");
  return record;
}
