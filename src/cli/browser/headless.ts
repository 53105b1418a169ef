// Serves the built page, opens it in a headless browser, and calls its driver (`window.winnow`).
import { messageOf } from "../../core/errors.ts";
import type { OpenedDataset } from "../../datasets/sources/open-dataset.ts";
import type { Forward } from "../../engines/servers/forwarding.ts";
import type { RunEstimate } from "../../estimate/estimate-text.ts";
import type { SharingOptions, CreatedLink } from "../../links/make-link.ts";
import type { Reproduction } from "../../links/reproduction/compare-with-link.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { RunOptions } from "../../session/context.ts";
import type { Progress } from "../../session/progress-text.ts";
import type { CleanUp, Stored } from "../../worker/driver/clean-up.ts";
import type { Job, JobResult, Probe } from "../../worker/driver/driver.ts";
import { deserializeError } from "../../worker/typed-errors.ts";
import { HEADLESS_HOST } from "../../io/download.ts";
import { type ServerOptions, startServer } from "../server/server.ts";
import { launchBrowser } from "./launch.ts";
import { BrowserQuitError, runWithRelaunch } from "./relaunch.ts";
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { BrowserContext, Page } from "playwright-core";

interface HeadlessOptions extends Omit<ServerOptions, "port"> {
  profile: string;
  onProgress?: (progress: Progress) => void;
  forward?: Forward;
}

export interface HeadlessPage {
  /** Resumes the experiment's latest unfinished run, if any. Relaunches the browser if it crashes. */
  run(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Promise<RunRecord>;
  estimate(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Promise<RunEstimate>;
  link(runId: string, allowed: SharingOptions): Promise<CreatedLink>;
  /** Compares a run with the link that it was made from. */
  reproduction(runId: string): Promise<Reproduction>;
  stop(): void;
  /** Writes a stored run's file. */
  save(runId: string, path: string, withAddresses?: boolean): Promise<void>;
  cleanUp(wanted: CleanUp): Promise<Stored>;
  probe(): Promise<Probe>;
  close(): Promise<void>;
}

export async function openHeadless(options: HeadlessOptions): Promise<HeadlessPage> {
  const { profile, onProgress = () => undefined, forward, ...serverOptions } = options;
  const server = await startServer({ ...serverOptions, port: 0 });
  let browser: BrowserContext | undefined;
  let listener = onProgress;
  let stopped = false;
  async function launch(): Promise<Page> {
    await browser?.close();
    browser = await launchBrowser(profile, server.port);
    const page = browser.pages()[0] ?? (await browser.newPage());
    // Nobody can answer a permission prompt here. A browser that does not know this permission still works.
    const session = await browser.newCDPSession(page);
    await session.send("Browser.grantPermissions", { permissions: ["durableStorage"] }).catch(() => undefined);
    await page.exposeFunction("reportProgress", (progress: Progress) => listener(progress));
    if (forward) await page.exposeFunction("forwardToEndpoint", forward);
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
    return { experiment, options, sets: sets.map((set) => server.offer(Buffer.from(JSON.stringify(set)))) };
  }
  return {
    run(experiment, sets, options) {
      stopped = false;
      const job = createJob(experiment, sets, { resumeLatest: true, ...options });
      return runWithRelaunch({
        run(restartState, onRunProgress) {
          listener = onRunProgress;
          const next = { ...job, options: { ...restartState, ...job.options } };
          return unwrapResult(page.evaluate((arg) => window.winnow.run(arg), next));
        },
        relaunch: async () => void (page = await launch()),
        isStopped: () => stopped,
        onProgress,
      });
    },
    estimate: (...args) => unwrapResult(page.evaluate((job) => window.winnow.estimate(job), createJob(...args))),
    link: (...args) => unwrapResult(page.evaluate((arg) => window.winnow.link(...arg), args)),
    reproduction: (runId) => unwrapResult(page.evaluate((id) => window.winnow.reproduction(id), runId)),
    stop() {
      stopped = true;
      page.evaluate(() => window.winnow.stop()).catch(() => undefined);
    },
    cleanUp: (wanted) => unwrapResult(page.evaluate((arg) => window.winnow.cleanUp(arg), wanted)),
    // Uses a download, because a run file can exceed the size limit of a message from the browser.
    async save(runId, path, withAddresses = false) {
      const [download] = await Promise.all([
        page.waitForEvent("download", { timeout: 0 }),
        unwrapResult(page.evaluate((arg) => window.winnow.save(...arg), [runId, withAddresses] as const)),
      ]);
      await pipeline(await download.createReadStream(), createWriteStream(path));
    },
    probe: () => page.evaluate(() => window.winnow.probe()),
    close,
  };
}

async function unwrapResult<T>(pending: Promise<JobResult<T>>): Promise<T> {
  const result = await pending.catch((error: unknown) => {
    const cause = messageOf(error).split("\n")[0] ?? "";
    throw new BrowserQuitError(`The browser quit during the run (${cause}). Run the same command to go on.`);
  });
  if ("value" in result) return result.value;
  throw deserializeError(result.error);
}
