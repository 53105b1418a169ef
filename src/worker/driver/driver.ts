// The script of driver.html, the page that the command drives in a headless browser. It shows nothing.
import { expose } from "comlink";
import type { Measurement, Task } from "../../benchmark/measurement.ts";
import { messageOf } from "../../core/errors.ts";
import { type Gpu, probeGpu } from "../../engines/gpu.ts";
import { type Forward, FORWARDING_CHANNEL } from "../../engines/servers/forwarding.ts";
import type { RunEstimate } from "../../estimate/estimate-text.ts";
import { saveFile } from "../../io/save-file.ts";
import type { SharingOptions, CreatedLink } from "../../links/make-link.ts";
import type { Reproduction } from "../../links/reproduction/compare-with-link.ts";
import { STORAGE_IS_FULL } from "../../recovery/quota-guard.ts";
import { STOPPED_EARLY } from "../../recovery/supervisor.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { RunEvent, RunOptions } from "../../session/context.ts";
import { createProgressFormatter, type Progress } from "../../session/progress-text.ts";
import { inNewWorker, WorkerClient } from "../client.ts";
import { type SerializedError, serializeError } from "../typed-errors.ts";
import { type CleanUp, cleanUp, type Stored } from "./clean-up.ts";

export interface Job {
  experiment: unknown;
  options: RunOptions;
  /** The addresses at which the command serves the datasets that it has read. */
  sets: string[];
}

export type JobResult<T> = { value: T } | { error: SerializedError };

/** The browser's user agent, and its GPU or why it has none. */
export interface Probe {
  browser: string;
  gpu?: Gpu;
  problem?: string;
}

declare global {
  interface Window {
    winnow: {
      run(job: Job): Promise<JobResult<RunRecord>>;
      estimate(job: Job): Promise<JobResult<RunEstimate>>;
      /** `measure` and `download` are for `npm run bench`. */
      measure(task: Task): Promise<Measurement>;
      download(model: string): Promise<void>;
      cleanUp(wanted: CleanUp): Promise<JobResult<Stored>>;
      link(runId: string, allowed: SharingOptions): Promise<JobResult<CreatedLink>>;
      reproduction(runId: string): Promise<JobResult<Reproduction>>;
      probe(): Promise<Probe>;
      stop(): void;
      save(runId: string, withAddresses: boolean): Promise<JobResult<void>>;
    };
    /** The command supplies these two. */
    reportProgress(progress: Progress): Promise<void>;
    forwardToEndpoint: Forward;
  }
}

const FULL = `${STORAGE_IS_FULL} Free some disk space, or see "winnow clean --help". Then run the same command to go on.`;
const client = new WorkerClient();
const { service } = client;
/** A stop can come while the job's datasets are still being stored. */
let stopped = false;
/** The last run's file, if the store had no space for all of it. */
let unstored: Blob | null = null;

expose(window.forwardToEndpoint, new BroadcastChannel(FORWARDING_CHANNEL));

window.winnow = {
  run({ experiment, options, sets }) {
    stopped = false;
    return toResult(() => runUnattended(experiment, options), sets);
  },
  estimate: ({ experiment, options, sets }) =>
    toResult(
      () => inNewWorker(({ session }) => session.estimate(experiment, { ...options, testSpeed: true }, reporter())),
      sets,
    ),
  link: (id, allowed) => toResult(() => service.links.make(id, allowed)),
  reproduction: (id) => toResult(() => service.links.reproduction(id)),
  probe: () =>
    probeGpu().then(
      (gpu) => ({ browser: navigator.userAgent, gpu }),
      (error: unknown) => ({ browser: navigator.userAgent, problem: messageOf(error) }),
    ),
  measure: (task) => inNewWorker(({ benchmark }) => benchmark.measure(task, reporter())),
  download: (model) => inNewWorker(({ models }) => models.download(model, () => undefined)),
  cleanUp: (wanted) => toResult(() => cleanUp(service, wanted)),
  stop() {
    stopped = true;
    client.stop();
  },
  save: (id, withAddresses) =>
    toResult(async () => {
      saveFile(unstored ?? (await service.runFiles.exportAs(id, "run", { withAddresses })).content, "run.json");
    }),
};

function reporter(): (event: RunEvent) => void {
  const format = createProgressFormatter();
  return (event) => void window.reportProgress(format(event));
}

/** Nobody is there to free space, so full storage ends the run, with its results so far. */
async function runUnattended(experiment: unknown, options: RunOptions): Promise<RunRecord> {
  if (options.reproduces) await service.links.checkModelsRun(experiment);
  if (stopped) throw new Error(STOPPED_EARLY);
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
  if (storage.isFull) return { ...record, error: FULL };
  if (record.unloadable === undefined) return record;
  const advice = `If its files are damaged, "winnow clean --model ${record.unloadable}" clears them.`;
  return { ...record, error: `${record.error ?? ""} ${advice}` };
}

/** Stores the datasets at `sets`, and then acts. */
async function toResult<T>(action: () => Promise<T>, sets: readonly string[] = []): Promise<JobResult<T>> {
  try {
    for (const url of sets) await service.datasets.addFromCommand(url);
    return { value: await action() };
  } catch (error) {
    return { error: serializeError(error) };
  }
}
