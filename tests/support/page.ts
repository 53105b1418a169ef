import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { start } from "./command.ts";

export const SOFTWARE_GPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];
export const ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost";

/**
 * Runs `npm start`'s server for the file's tests, with the options of `start`. Returns a function that opens the form with
 * empty storage. Visits that give the same browser flags share one browser.
 */
export function servedPage(options = {}) {
  let server;
  const browsers = new Map();
  beforeAll(async () => {
    server = start(["--port", "0"], options);
    await vi.waitUntil(() => server.output.stdout, { timeout: 60_000 });
  });
  afterAll(async () => {
    server.child.kill();
    for (const browser of browsers.values()) await browser.close();
  });

  return async (flags = SOFTWARE_GPU, hash = "#/") => {
    if (!browsers.has(flags.join())) {
      const launching = { executablePath: await findOrInstallBrowser(), args: [...flags, ONLY_LOOPBACK] };
      browsers.set(flags.join(), await chromium.launch(launching));
    }
    const context = await browsers.get(flags.join()).newContext();
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error()));
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    await page.goto(server.output.stdout.match(/http\S+/)[0] + hash);
    return page;
  };
}

/** The bytes of what the run view's Export menu saves under this title. */
export async function exported(page, title) {
  await page.getByRole("button", { name: "Export", exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("group", { name: "Formats" }).getByRole("button", { name: title }).click(),
  ]);
  return Buffer.concat(await (await download.createReadStream()).toArray());
}

export async function exportRun(page) {
  return JSON.parse((await exported(page, "Run file")).toString());
}

/** From its next load, the page takes the software GPU for a real one. Its workers do not. */
export function claimRealGpu(page) {
  return page.addInitScript(() => {
    const info = { vendor: "apple", architecture: "metal-3", description: "", isFallbackAdapter: false };
    Object.defineProperty(GPUAdapter.prototype, "info", { get: () => info });
  });
}

/** Agrees to the question that a Delete button has asked. */
export function confirmDeletion(page) {
  return page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
}

/** In both themes. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations, passes } = await page.evaluate(() => window.axe.run());
    expect(passes.length).toBeGreaterThan(0);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`))).toEqual([]);
  }
}
