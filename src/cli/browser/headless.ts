// Serves the built page, opens it in a headless browser, and calls its driver (`window.winnow`).
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { BrowserContext, Page } from "playwright-core";
import { messageOf } from "../../core/errors.ts";
import type { NamedBytes } from "../../datasets/files/table.ts";
import type { OpenedDataset } from "../../datasets/sources/open-dataset.ts";
import type { RunEstimate } from "../../estimate/estimate-text.ts";
import { datasetToJson } from "../../datasets/dataset-json.ts";
import { HEADLESS_HOST } from "../../io/download.ts";
import type { RunOptions } from "../../session/context.ts";
import type { Progress } from "../../session/progress-text.ts";
import type { Commands, Job, PredictionOutcome, RowsJob, RunOutcome } from "../../worker/driver/driver.ts";
import { deserializeError } from "../../worker/typed-errors.ts";
import { type ServerOptions, startServer } from "../server/server.ts";
import { launchBrowser } from "./launch.ts";
import { BrowserQuitError, runWithRelaunch } from "./relaunch.ts";

export interface HeadlessOptions extends Omit<ServerOptions, "port"> {
  profile: string;
  browserFlags?: readonly string[];
  onProgress?: (progress: Progress) => void;
}

export interface HeadlessPage extends Pick<
  Commands,
  "link" | "reproduction" | "review" | "curves" | "cleanUp" | "probe"
> {
  /** Resumes the experiment's latest unfinished run, if any. Relaunches the browser if it crashes. */
  run(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Promise<RunOutcome>;
  estimate(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Promise<RunEstimate>;
  /** Answers new rows, and relaunches as `run` does. `savePrediction` then writes the file. */
  predict(
    job: RowsJob["settings"] & { file: NamedBytes },
    sets: readonly OpenedDataset[],
    options: RunOptions,
  ): Promise<PredictionOutcome>;
  savePrediction(path: string): Promise<void>;
  stop(): void;
  /** Writes a stored run's file. */
  save(runId: string, path: string, withAddresses?: boolean): Promise<void>;
  close(): Promise<void>;
}

export async function openHeadless(options: HeadlessOptions): Promise<HeadlessPage> {
  const { profile, browserFlags, onProgress = () => undefined, ...serverOptions } = options;
  const server = await startServer({ ...serverOptions, port: 0 });
  let browser: BrowserContext | undefined;
  let listener = onProgress;
  let stopped = false;
  async function launch(): Promise<Page> {
    await browser?.close();
    browser = await launchBrowser(profile, server.port, browserFlags);
    const page = browser.pages()[0] ?? (await browser.newPage());
    await page.exposeFunction("reportProgress", (progress: Progress) => listener(progress));
    await page.goto(`http://${HEADLESS_HOST}/driver.html`);
    return page;
  }
  async function close(): Promise<void> {
    stopped = true;
    await browser?.close().catch(() => undefined);
    server.close();
  }

  let page = await launch().catch(async (error: unknown) => {
    await close();
    throw error;
  });
  function createJob(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Job {
    return { experiment, options, sets: sets.map((set) => server.offer(Buffer.from(datasetToJson(set)))) };
  }
  function withRelaunch<Outcome>(run: (restartState: RunOptions) => Promise<Outcome>): Promise<Outcome> {
    stopped = false;
    return runWithRelaunch({
      run(restartState, onRunProgress) {
        listener = onRunProgress;
        return run(restartState);
      },
      relaunch: async () => void (page = await launch()),
      isStopped: () => stopped,
      onProgress,
    });
  }
  /** Uses a download, because a file can exceed the size limit of a message from the browser. */
  async function download(start: () => Promise<void>, path: string): Promise<void> {
    const [started] = await Promise.all([page.waitForEvent("download", { timeout: 0 }), start()]);
    await pipeline(await started.createReadStream(), createWriteStream(path));
  }
  return {
    run(experiment, sets, options) {
      const job = createJob(experiment, sets, { resumeLatest: true, ...options });
      return withRelaunch((state) => callDriver(page, "run", { ...job, options: { ...state, ...job.options } }));
    },
    predict({ file, ...settings }, sets, options) {
      const rows = { name: file.name, url: server.offer(file.bytes) };
      const job = { ...createJob(settings.experiment, sets, options), rows, settings };
      return withRelaunch((state) => callDriver(page, "predict", { ...job, options: { ...state, ...options } }));
    },
    savePrediction: (path) => download(() => callDriver(page, "savePrediction"), path),
    curves: (runId) => callDriver(page, "curves", runId),
    estimate: (...args) => callDriver(page, "estimate", createJob(...args)),
    link: (...args) => callDriver(page, "link", ...args),
    reproduction: (runId) => callDriver(page, "reproduction", runId),
    review: (...args) => callDriver(page, "review", ...args),
    cleanUp: (wanted) => callDriver(page, "cleanUp", wanted),
    probe: () => callDriver(page, "probe"),
    stop() {
      stopped = true;
      callDriver(page, "stop").catch(() => undefined);
    },
    save: (runId, path, withAddresses = false) => download(() => callDriver(page, "save", runId, withAddresses), path),
    close,
  };
}

export async function callDriver<Name extends keyof Commands>(
  page: Page,
  name: Name,
  ...args: Parameters<Commands[Name]>
): Promise<Awaited<ReturnType<Commands[Name]>>> {
  const call: { name: keyof Commands; args: unknown[] } = { name, args };
  const pending = page.evaluate((sent) => window.winnow[sent.name](...sent.args), call);
  const result = await pending.catch((error: unknown) => {
    const cause = messageOf(error).split("\n")[0] ?? "";
    throw new BrowserQuitError(`The browser quit during the run (${cause}). Run the same command to go on.`);
  });
  if ("value" in result) return result.value as Awaited<ReturnType<Commands[Name]>>;
  throw deserializeError(result.error);
}
