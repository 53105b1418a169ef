import { access, constants, mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { BrowserContext } from "playwright-core";
import { messageOf } from "../../core/errors.ts";
import { isSoftware } from "../../engines/gpu.ts";
import { HEADLESS_HOST } from "../../io/download.ts";
import { findOrInstallBrowser } from "./find-or-install.ts";
import { type Adapter, startWithBestGpu, detectMachine } from "./gpu-flags.ts";
import { makeStoragePersistent } from "./profile.ts";
import { isSnap, snapCanUse } from "./snap.ts";

/** A GPU process that is still starting has no adapter yet, and a hung process never answers. */
const PROBE = { tries: 3, pauseMs: 300, timeoutMs: 30_000 };
/** The command handles signals itself. */
const NO_SIGNAL_HANDLERS = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };

/** Launches a headless browser that resolves `HEADLESS_HOST` to the server on `port`, and resolves no other host. */
export async function launchBrowser(
  profile: string,
  port: number,
  extraFlags: readonly string[] = [],
): Promise<BrowserContext> {
  await checkProfile(profile);
  // On a full disk this fails, and `winnow clean` must still start.
  await makeStoragePersistent(profile, `http://${HEADLESS_HOST}:80`).catch(() => undefined);
  const executablePath = await findOrInstallBrowser();
  const isConfined = isSnap(executablePath);
  if (isConfined && !snapCanUse(profile)) {
    throw new Error(
      `${executablePath} is a snap, which cannot use the profile ${profile}. ` +
        "Leave --profile out, or give it a folder in your home folder that is not hidden.",
    );
  }
  // Run files are saved by a download, which would otherwise go to a /tmp that only the snap can see.
  const downloadsPath = isConfined ? join(resolve(profile), "winnow-downloads") : undefined;
  const { chromium } = await import("playwright-core");
  const networkFlags = [
    `--host-resolver-rules=MAP ${HEADLESS_HOST} 127.0.0.1:${port}, MAP * ~NOTFOUND`,
    "--no-proxy-server",
    "--disable-quic",
  ];
  const userFlags = process.env.WINNOW_BROWSER_FLAGS?.split(/\s+/).filter(Boolean) ?? [];
  try {
    const { browser } = await startWithBestGpu(detectMachine(), async (flags) => {
      // A private window's storage is too small for weights, so the profile is on disk.
      const options = {
        executablePath,
        downloadsPath,
        args: [...flags, ...extraFlags, ...userFlags, ...networkFlags],
        ...NO_SIGNAL_HANDLERS,
      };
      const browser = await chromium.launchPersistentContext(resolve(profile), options);
      const adapter = await detectAdapter(browser).catch((): Adapter => "none");
      return { browser, adapter, close: () => browser.close() };
    });
    return browser;
  } catch (error) {
    throw new Error(describeLaunchFailure(messageOf(error), executablePath, profile), { cause: error });
  }
}

/** Chromium would report an unwritable profile as being in use. */
async function checkProfile(profile: string): Promise<void> {
  try {
    await mkdir(profile, { recursive: true });
    await access(profile, constants.W_OK);
  } catch (error) {
    const advice = "Give --profile a folder that you can write to.";
    throw new Error(`The profile ${profile} cannot be written to (${messageOf(error)}). ${advice}`, { cause: error });
  }
}

async function detectAdapter(browser: BrowserContext): Promise<Adapter> {
  const page = browser.pages()[0] ?? (await browser.newPage());
  // WebGPU needs a secure origin, so open any file from the server.
  await page.goto(`http://${HEADLESS_HOST}/icon.svg`);
  const info = await page.evaluate(async ({ tries, pauseMs, timeoutMs }) => {
    const sleep = (ms: number): Promise<null> => new Promise((resolve) => setTimeout(resolve, ms, null));
    const timeout = sleep(timeoutMs);
    for (let tried = 0; tried < tries; tried++) {
      const request = navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
      const found = (await Promise.race([request, timeout]))?.info;
      if (found) return { architecture: found.architecture, isFallbackAdapter: found.isFallbackAdapter };
      await sleep(pauseMs);
    }
    return null;
  }, PROBE);
  if (!info) return "none";
  return isSoftware(info) ? "software" : "hardware";
}

function describeLaunchFailure(cause: string, program: string, profile: string): string {
  const [firstLine = ""] = cause.split("\n");
  if (/SingletonLock: (Permission denied|Operation not permitted|Read-only)/.test(cause))
    return `${program} is not allowed to write to the profile ${profile}. Give --profile another folder.`;
  if (/ProcessSingleton|already in use|existing browser session/i.test(cause))
    return `The profile ${profile} is in use by another run. Wait for it, or give another --profile.`;
  if (/ENOSPC|No space left/.test(cause)) return "The disk is full, so the browser cannot start. Free some disk space.";
  return `Could not start ${program} (${firstLine}). Set WINNOW_BROWSER to a working Chrome.`;
}
