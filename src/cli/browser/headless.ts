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
import { HEADLESS_HOST, type ServerOptions, startServer } from "../server/server.ts";
import { launchBrowser } from "./launch.ts";
import { BrowserQuitError, runWithRelaunch } from "./relaunch.ts";
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { BrowserContext, Page } from "playwright-core";

export interface HeadlessOptions extends Omit<ServerOptions, "port"> {
  profile: string;
  onProgress: (progress: Progress) => void;
  forward?: Forward;
}

/** The built page, served and open in a headless browser. */
export interface HeadlessPage {
  /** Goes on from the latest unfinished run of the experiment, and in a new browser if this one dies. */
  run(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Promise<RunRecord>;
  estimate(experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Promise<RunEstimate>;
  link(runId: string, allowed: SharingOptions): Promise<CreatedLink>;
  /** For a run that was made from a link. */
  reproduction(runId: string): Promise<Reproduction>;
  stop(): void;
  /** Writes a stored run's file. */
  save(runId: string, path: string, withAddresses?: boolean): Promise<void>;
  cleanUp(wanted: CleanUp): Promise<Stored>;
  probe(): Promise<Probe>;
  close(): Promise<void>;
}

export async function openHeadless({
  profile,
  onProgress,
  forward,
  ...serving
}: HeadlessOptions): Promise<HeadlessPage> {
  const server = await startServer({ ...serving, port: 0 });
  let browser: BrowserContext | undefined;
  let listener = onProgress;
  let stopped = false;
  async function launch(): Promise<Page> {
    await browser?.close();
    browser = await launchBrowser(profile, server.port);
    const page = browser.pages()[0] ?? (await browser.newPage());
    // A headless browser has nobody to ask. One that does not know this permission still runs.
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

  try {
    let page = await launch();
    const jobOf = (experiment: unknown, sets: readonly OpenedDataset[], options: RunOptions): Job => {
      return { experiment, options, sets: sets.map((set) => server.offer(Buffer.from(JSON.stringify(set)))) };
    };
    return {
      run(experiment, sets, options) {
        stopped = false;
        const job = jobOf(experiment, sets, { resumeLatest: true, ...options });
        return runWithRelaunch({
          run(more, watching) {
            listener = watching;
            const next = { ...job, options: { ...more, ...job.options } };
            return valueOf(page.evaluate((given) => window.winnow.run(given), next));
          },
          relaunch: async () => void (page = await launch()),
          isStopped: () => stopped,
          onProgress,
        });
      },
      estimate: (...parts) => valueOf(page.evaluate((job) => window.winnow.estimate(job), jobOf(...parts))),
      link: (...parts) => valueOf(page.evaluate((given) => window.winnow.link(...given), parts)),
      reproduction: (runId) => valueOf(page.evaluate((id) => window.winnow.reproduction(id), runId)),
      stop() {
        stopped = true;
        page.evaluate(() => window.winnow.stop()).catch(() => undefined);
      },
      cleanUp: (wanted) => valueOf(page.evaluate((given) => window.winnow.cleanUp(given), wanted)),
      // As a download, because a run file can be larger than a message to or from the browser.
      async save(runId, path, withAddresses = false) {
        const [download] = await Promise.all([
          page.waitForEvent("download", { timeout: 0 }),
          valueOf(page.evaluate((given) => window.winnow.save(...given), [runId, withAddresses] as const)),
        ]);
        await pipeline(await download.createReadStream(), createWriteStream(path));
      },
      probe: () => page.evaluate(() => window.winnow.probe()),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function valueOf<T>(underWay: Promise<JobResult<T>>): Promise<T> {
  const result = await underWay.catch((error: unknown) => {
    const cause = messageOf(error).split("\n")[0] ?? "";
    throw new BrowserQuitError(`The browser quit during the run (${cause}). Run the same command to go on.`);
  });
  if ("value" in result) return result.value;
  throw deserializeError(result.error);
}
