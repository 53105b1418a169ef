// Serves the built page, opens it in a headless browser, and calls its driver (`window.winnow`).
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { BrowserContext, Page } from "playwright-core";
import { messageOf } from "../../core/errors.ts";
import type { OpenedDataset } from "../../datasets/sources/open-dataset.ts";
import type { RunEstimate } from "../../estimate/estimate-text.ts";
import { datasetToJson } from "../../datasets/dataset-json.ts";
import { HEADLESS_HOST } from "../../io/download.ts";
import type { RunOptions } from "../../session/context.ts";
import type { Progress } from "../../session/progress-text.ts";
import type { Commands, Job, RunOutcome } from "../../worker/driver/driver.ts";
import { deserializeError } from "../../worker/typed-errors.ts";
import { type ServerOptions, startServer } from "../server/server.ts";
import { launchBrowser } from "./launch.ts";
import { BrowserQuitError, runWithRelaunch } from "./relaunch.ts";

interface HeadlessOptions extends Omit<ServerOptions, "port"> {
  profile: string;
  onProgress?: (progress: Progress) => void;
}

export interface HeadlessPage extends Pick<Commands, "link" | "reproduction" | "review" | "cleanUp" | "probe"> {
  /** Resumes the experiment's latest unfinished run, if any. Relaunches the browser if it crashes. */
  run(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Promise<RunOutcome>;
  estimate(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Promise<RunEstimate>;
  stop(): void;
  /** Writes a stored run's file. */
  save(runId: string, path: string, withAddresses?: boolean): Promise<void>;
  close(): Promise<void>;
}

export async function openHeadless(options: HeadlessOptions): Promise<HeadlessPage> {
  const { profile, onProgress = () => undefined, ...serverOptions } = options;
  const server = await startServer({ ...serverOptions, port: 0 });
  let browser: BrowserContext | undefined;
  let listener = onProgress;
  let stopped = false;
  async function launch(): Promise<Page> {
    await browser?.close();
    browser = await launchBrowser(profile, server.port);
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
  return {
    run(experiment, sets, options) {
      stopped = false;
      const job = createJob(experiment, sets, { resumeLatest: true, ...options });
      return runWithRelaunch({
        run(restartState, onRunProgress) {
          listener = onRunProgress;
          return callDriver(page, "run", { ...job, options: { ...restartState, ...job.options } });
        },
        relaunch: async () => void (page = await launch()),
        isStopped: () => stopped,
        onProgress,
      });
    },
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
    // Uses a download, because a run file can exceed the size limit of a message from the browser.
    async save(runId, path, withAddresses = false) {
      const started = page.waitForEvent("download", { timeout: 0 });
      const [download] = await Promise.all([started, callDriver(page, "save", runId, withAddresses)]);
      await pipeline(await download.createReadStream(), createWriteStream(path));
    },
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
