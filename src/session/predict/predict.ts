// Answers a file of new rows, from reading it to writing it back. No run is stored.
import { counted } from "../../core/format-text.ts";
import { at } from "../../core/lists.ts";
import type { Class } from "../../core/question.ts";
import { withSourceName } from "../../datasets/errors.ts";
import { checkSize } from "../../datasets/files/limits.ts";
import { type NewRows, readNewRows } from "../../datasets/read-new-rows.ts";
import { refersToOthers } from "../../datasets/referring-options.ts";
import type { Mapping } from "../../datasets/shapes/mapping.ts";
import { engineFor } from "../../engines/engine.ts";
import { isServed } from "../../engines/servers/access.ts";
import { movesOptions } from "../../experiment/arms.ts";
import { parseExperiment } from "../../experiment/schema.ts";
import { writeAnsweredRows } from "../../exports/answered-rows.ts";
import { withGpuLock } from "../../recovery/locks.ts";
import { mayBatch } from "../../recovery/restarts.ts";
import type { Supervised } from "../../recovery/supervisor.ts";
import { loadMethods } from "../../sandbox/experiment-methods.ts";
import type { RunContext, RunOptions } from "../context.ts";
import { withLoadedModel } from "../load-model.ts";
import { pinDataset } from "../pin-dataset.ts";
import { resolveModel, usesGpu } from "../prepare.ts";
import { createProgressFormatter, type Progress } from "../progress-text.ts";
import { answerRows } from "./answer-rows.ts";
import { type Outcome, settleRows } from "./outcome.ts";
import { distinctQuestions, planRows } from "./plan-rows.ts";
import { createRowCounter } from "./progress.ts";
import type { RowResult } from "./row-results.ts";
import type { PredictionSetup } from "./setup.ts";

export interface PredictionJob extends PredictionSetup {
  file: File;
  /** An answer with a lower confidence is left blank. */
  minConfidence?: number;
  /** Only this many rows are asked, from the top. */
  limit?: number;
  decimalComma?: boolean;
}

export type PredictionOptions = Pick<RunOptions, "access" | "llamaServer" | "reuse" | "restarts" | "largestChunk">;

export type PredictionReport = Omit<Outcome, "answers">;

export interface Prediction extends Supervised {
  /** Once it has finished. */
  output?: { content: Blob; report: PredictionReport };
}

/** Throws on bad input, a failure of the model, or a `GpuFault`. Rows that were answered are stored in any case. */
export async function predict(
  job: PredictionJob,
  options: PredictionOptions,
  session: Omit<RunContext, "onEvent">,
  onProgress: (progress: Progress, state: Prediction) => void,
): Promise<Prediction> {
  const state: Prediction = { id: "prediction", status: "running", cost: { calls: 0 } };
  const format = createProgressFormatter();
  const context: RunContext = { ...session, onEvent: (event) => onProgress(format(event), state) };
  try {
    const output = await answerFile(job, options, context, (progress, calls) => {
      state.cost = { calls };
      onProgress(progress, state);
    });
    return { ...state, status: "finished", output };
  } catch (error) {
    if (!session.signal?.aborted) throw error;
    return { ...state, status: "stopped" };
  }
}

export function readRowsFile(file: File, mapping: Mapping, classes?: Class[]): Promise<NewRows> {
  return withSourceName(file.name, async () => {
    checkSize(file.size);
    return readNewRows({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) }, mapping, classes);
  });
}

async function answerFile(
  job: PredictionJob,
  { access, llamaServer, reuse = true, restarts = [], largestChunk }: PredictionOptions,
  context: RunContext,
  report: (progress: Progress, calls: number) => void,
): Promise<Prediction["output"]> {
  const { file, recorded, limit = Infinity } = job;
  const { engines, site, store, onEvent } = context;
  const { experiment, resolve } = await loadMethods(parseExperiment(job.experiment));
  const source = at(experiment.models, 0);
  await engineFor(engines, source).check(source, { access, llamaServer, site });
  const onProgress = (text: string, fraction: number | null): void => onEvent({ kind: "data", text, fraction });
  const data = { ...context, onProgress, goesToServer: isServed(source) };
  const pinned = recorded ? undefined : await pinDataset(at(experiment.datasets, 0), experiment, data);
  const labelled = pinned?.loaded;
  if (pinned) experiment.datasets = [pinned.spec];

  onProgress(`Reading ${file.name}`, null);
  const { answer, answerAs } = pinned?.spec.mapping ?? {};
  const kind: Mapping = { answer, answerAs: labelled?.questions[0]?.options.length === 0 ? "open-ended" : answerAs };
  const table = await readRowsFile(file, { ...kind, ...job.mapping }, job.classes ?? labelled?.questions[0]?.classes);
  const askable = table.rows.filter(({ question }) => typeof question !== "string");
  for (const row of askable.slice(limit)) row.question = "it is past the limit (--limit)";
  const { questions, indices } = await distinctQuestions(table.rows, at(experiment.datasets, 0).name);
  const plan = planRows(questions, { experiment, resolve, labelled, recorded });
  const resolved = await resolveModel(source, experiment, context, { access, llamaServer });

  const { label, shots } = at(plan.arms, 0).arm;
  const examples = counted(recorded ? (recorded.draws[0]?.sets[0]?.examples.length ?? 0) : shots, "example");
  const rows = `${file.name}: ${counted(table.rows.length, "row")}, read from its column "${table.questionColumn}"`;
  if (restarts.length === 0)
    onEvent({ kind: "plan", lines: [`${rows}. ${label} on ${source.name}, with ${examples}.`] });
  const notes = [...resolved.notes, ...table.notes];
  const referring = movesOptions(experiment) ? questions.filter(refersToOthers).length : 0;
  if (referring > 0)
    notes.push(
      `In ${counted(referring, "row")} an option such as "all of the above" may have lost its meaning, since ${label} moves options.`,
    );
  const onResults = createRowCounter(questions.length, report);
  const loading = { context: experiment.context, reuse, batch: mayBatch(restarts), largestChunk };
  const ask = (): Promise<RowResult[]> =>
    withLoadedModel(resolved, loading, context, (loaded) =>
      answerRows({ plan, recorded, resolved, reuse, onResults, onNote: (note) => notes.push(note) }, loaded, context),
    );
  const results = await (usesGpu(resolved) ? withGpuLock(ask) : ask());
  // Not at the start, where it could evict the rows that a large file resumes from.
  await store.answers.trim("");

  const ofRows = indices.map((index) => (index === null ? null : at(results, index)));
  const { answers, summary, isFaulty, notes: blanks } = settleRows(table.rows, ofRows, job.minConfidence);
  const { content, notes: renamed } = writeAnsweredRows(table, answers, job.decimalComma);
  return { content, report: { summary, isFaulty, notes: [...notes, ...renamed, ...blanks] } };
}
