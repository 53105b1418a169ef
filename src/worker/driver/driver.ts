// The script of driver.html, the page that the command drives in a headless browser. It shows nothing.
import type { Task } from "../../benchmark/measurement.ts";
import { messageOf } from "../../core/errors.ts";
import { type Gpu, probeGpu } from "../../engines/gpu.ts";
import type { RunEstimate } from "../../estimate/estimate-text.ts";
import { isOutOfSpace, STORAGE_IS_FULL } from "../../io/out-of-space.ts";
import { saveFile } from "../../io/save-file.ts";
import { STOPPED_EARLY } from "../../recovery/errors.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { RunEvent, RunOptions } from "../../session/context.ts";
import type { Prediction, PredictionJob, PredictionReport } from "../../session/predict/predict.ts";
import { createProgressFormatter, type Progress } from "../../session/progress-text.ts";
import { inNewWorker, WorkerClient } from "../client.ts";
import { runPrediction } from "../run-prediction.ts";
import { type SerializedError, serializeError } from "../typed-errors.ts";
import { type CleanUp, cleanUp } from "./clean-up.ts";

export interface Job {
  experiment: unknown;
  options: RunOptions;
  /** The addresses at which the command serves the datasets that it has read. */
  sets: string[];
}

export interface RowsJob extends Job {
  /** The command serves the file of rows. */
  rows: { name: string; url: string };
  settings: Omit<PredictionJob, "file">;
}

/** Without `report` unless it has finished. */
export type PredictionOutcome = Pick<Prediction, "error"> & { report?: PredictionReport };

/** `isStorageFull` is set if a lack of space ended the run. */
export type RunOutcome = RunRecord & { isStorageFull?: true };

type JobResult = { value: unknown } | { error: SerializedError };

/** The browser's user agent, and its GPU or why it has none. */
interface Probe {
  browser: string;
  gpu?: Gpu;
  problem?: string;
}

/** What the command can ask of the page. */
export type Commands = typeof commands;

declare global {
  interface Window {
    /** The commands. An error is returned as a value, since the browser would pass on only a thrown error's text. */
    winnow: Record<keyof Commands, (...args: unknown[]) => Promise<JobResult>>;
    /** The command supplies this. */
    reportProgress(progress: Progress): Promise<void>;
  }
}

const FULL = `${STORAGE_IS_FULL} Free some disk space, or see "winnow clean --help". Then run the same command to go on.`;
const client = new WorkerClient();
const { service } = client;
/** A stop can come while the job's datasets are still being stored. */
let stopping = new AbortController();
/** The last run's file, if the store had no space for all of it. */
let unstored: Blob | null = null;
/** The last prediction's output. */
let answeredRows = new Blob();

const commands = {
  run: runUnattended,
  async estimate({ experiment, options, sets }: Job): Promise<RunEstimate> {
    await storeDatasets(sets);
    return inNewWorker(({ session }) => session.estimate(experiment, { ...options, testSpeed: true }, reporter()));
  },
  async predict({ rows, settings, options, sets }: RowsJob): Promise<PredictionOutcome> {
    stopping = new AbortController();
    await storeDatasets(sets);
    const file = new File([await (await fetch(rows.url)).arrayBuffer()], rows.name);
    stopping.signal.throwIfAborted();
    const onProgress = (progress: Progress): void => void window.reportProgress(progress);
    const { error, output } = await runPrediction(client, { ...settings, file }, options, onProgress);
    answeredRows = output?.content ?? new Blob();
    return { error, report: output?.report };
  },
  savePrediction: (): void => saveFile(answeredRows, "answers.csv"),
  curves: service.predictions.curves,
  link: service.links.make,
  reproduction: service.links.reproduction,
  review: service.explorer.review,
  probe: (): Promise<Probe> =>
    probeGpu().then(
      (gpu) => ({ browser: navigator.userAgent, gpu }),
      (error: unknown) => ({ browser: navigator.userAgent, problem: messageOf(error) }),
    ),
  cleanUp: (wanted: CleanUp) => cleanUp(service, wanted),
  stop(): void {
    stopping.abort(new Error(STOPPED_EARLY));
    client.stop();
  },
  async save(id: string, withAddresses: boolean): Promise<void> {
    saveFile(unstored ?? (await service.runFiles.exportAs(id, "run", { withAddresses })).content, "run.json");
  },
  // These two are for `npm run bench`.
  measure: (task: Task) => inNewWorker(({ benchmark }) => benchmark.measure(task, reporter())),
  download: (model: string) => inNewWorker(({ models }) => models.download(model, () => undefined)),
};

const entries = Object.entries(commands).map(([name, command]) => [name, returningErrors(command)]);
window.winnow = Object.fromEntries(entries) as Window["winnow"];

function reporter(): (event: RunEvent) => void {
  const format = createProgressFormatter();
  return (event) => void window.reportProgress(format(event));
}

/** Nobody is there to free space, so full storage ends the run, with its results so far. */
async function runUnattended({ experiment, options, sets }: Job): Promise<RunOutcome> {
  stopping = new AbortController();
  await storeDatasets(sets);
  if (options.reproduces) await service.links.checkModelsRun(experiment);
  stopping.signal.throwIfAborted();
  const report = reporter();
  const storage = { isFull: false };
  unstored = null;
  const record = await client
    .run(experiment, options, (event) => {
      report(event);
      if (event.kind !== "full") return;
      storage.isFull = true;
      unstored = event.file;
      client.stop();
    })
    .catch((error: unknown) => {
      throw storage.isFull ? new Error(FULL) : error;
    });
  if (storage.isFull) return { ...record, error: FULL, isStorageFull: true };
  if (record.unloadable === undefined) return record;
  const advice = `If its files are damaged, "winnow clean --model ${record.unloadable}" clears them.`;
  return { ...record, error: `${record.error ?? ""} ${advice}` };
}

async function storeDatasets(addresses: readonly string[]): Promise<void> {
  for (const url of addresses) await service.datasets.addFromCommand(url);
}

function returningErrors(command: (...args: never[]) => unknown): (...args: never[]) => Promise<JobResult> {
  return async (...args) => {
    try {
      return { value: await command(...args) };
    } catch (error) {
      return { error: serializeError(isOutOfSpace(error) ? new Error(FULL) : error) };
    }
  };
}
