// The page that the command drives. It has no interface of its own.
import { expose, proxy } from "comlink";
import type { Measurement, Task } from "../benchmark/measurement.ts";
import { isInputError, messageOf } from "../core/errors.ts";
import { FORWARDING_CHANNEL } from "../engines/server-access.ts";
import { type Gpu, probeGpu } from "../engines/gpu.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { ExportedFile } from "../exports/formats.ts";
import type { Disclosure, MadeLink } from "../links/make-link.ts";
import type { Reproduction } from "../links/reproduction.ts";
import type { Outlook } from "../estimate/estimate-text.ts";
import { Bridge } from "./client.ts";
import { type CleanUp, cleanUp, type Stored } from "./clean-up.ts";
import type { Forward } from "../session/endpoints.ts";
import { type Progress, progressOf } from "../session/progress-text.ts";
import type { RunEvent, RunOptions } from "../session/run.ts";
import { saveFile } from "../io/save-file.ts";
import { STORAGE_IS_FULL } from "../recovery/quota-guard.ts";

export interface Job {
  experiment: unknown;
  options: RunOptions;
  /** Where the server offers the sets that the command has read. */
  sets: string[];
}

export type JobResult<T> = { value: T } | { error: string; badInput: boolean };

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
      lookAhead(job: Job): Promise<JobResult<Outlook>>;
      /** These two are for `npm run bench`. */
      measure(task: Task): Promise<Measurement>;
      download(model: string): Promise<void>;
      cleanUp(wanted: CleanUp): Promise<JobResult<Stored>>;
      link(runId: string, allowed: Disclosure): Promise<JobResult<MadeLink>>;
      reproduction(runId: string): Promise<JobResult<Reproduction>>;
      probe(): Promise<Probe>;
      stop(): void;
      save(runId: string, withAddresses: boolean): Promise<JobResult<void>>;
    };
    /** Put there by the command. */
    reportProgress(progress: Progress): Promise<void>;
    forwardToEndpoint: Forward;
  }
}

const bridge = new Bridge();
const report = (event: RunEvent): void => void window.reportProgress(progressOf(event));
const FULL = `${STORAGE_IS_FULL} Free some disk space, or see "winnow clean --help". Then run the same command to go on.`;
/** A stop can come while the job's sets are still being stored. */
let stopped = false;
/** The last run's file, if the store had no room for all of it. */
let unstored: Blob | null = null;

expose(window.forwardToEndpoint, new BroadcastChannel(FORWARDING_CHANNEL));

window.winnow = {
  run(job) {
    stopped = false;
    return perform(job, () => runToItsEnd(job.experiment, job.options));
  },
  link: (id, allowed) =>
    perform({ sets: [] }, () => bridge.call((service, site) => service.linkToRun(id, allowed, site))),
  reproduction: (id) => perform({ sets: [] }, () => bridge.call((service) => service.reproductionOf(id))),
  probe: () =>
    probeGpu().then(
      (gpu) => ({ browser: navigator.userAgent, gpu }),
      (error: unknown) => ({ browser: navigator.userAgent, problem: messageOf(error) }),
    ),
  lookAhead: (job) =>
    perform(job, () =>
      bridge.apart((service, site) =>
        service.lookAhead(job.experiment, { ...job.options, measure: true }, site, proxy(report)),
      ),
    ),
  measure: (task) => bridge.apart((service, site) => service.measure(task, site, proxy(report))),
  download: (model) =>
    bridge.apart((service, site) =>
      service.downloadModel(
        model,
        site,
        proxy(() => undefined),
      ),
    ),
  cleanUp: (wanted) => perform({ sets: [] }, () => cleanUp(bridge, wanted)),
  stop() {
    stopped = true;
    bridge.stop();
  },
  save(runId, withAddresses) {
    const stored = (): Promise<ExportedFile> =>
      bridge.call((service, site) => service.exportAs(runId, "run", { withAddresses }, site));
    return perform({ sets: [] }, async () => saveFile(unstored ?? (await stored()).content, "run.json"));
  },
};

/** Nobody is there to make room, so full storage ends the run, with all that it has done. */
async function runToItsEnd(experiment: unknown, options: RunOptions): Promise<RunRecord> {
  if (options.reproduces) await bridge.call((service) => service.offerStandIns(experiment));
  if (stopped) throw new Error("The run was stopped before it began.");
  const storage = { isFull: false };
  unstored = null;
  const record = await bridge
    .run(experiment, options, (event) => {
      report(event);
      if (event.kind !== "full") return;
      storage.isFull = true;
      unstored = event.file;
      bridge.stop();
    })
    .catch((error: unknown) => {
      throw storage.isFull ? new Error(FULL) : error;
    });
  if (storage.isFull) return { ...record, error: FULL };
  if (record.unloadable === undefined) return record;
  const advice = `If its files are damaged, "winnow clean --model ${record.unloadable}" clears them.`;
  return { ...record, error: `${record.error ?? ""} ${advice}` };
}

async function perform<T>({ sets }: Pick<Job, "sets">, action: () => Promise<T>): Promise<JobResult<T>> {
  try {
    for (const url of sets) await bridge.call((service) => service.adoptDataset(url));
    return { value: await action() };
  } catch (error) {
    return { error: messageOf(error), badInput: isInputError(error) };
  }
}
