import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { start } from "./command.ts";

/** Runs `npm start`'s server for the file's tests. Returns a function that visits it in a new profile. */
export function servedPage(env = {}) {
  let server;
  beforeAll(async () => {
    server = start(["--port", "0"], { env });
    for (let tries = 0; !server.output.stdout && tries < 600; tries++)
      await new Promise((resolve) => setTimeout(resolve, 100));
  });
  afterAll(() => void server.child.kill());

  return async (args = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]) => {
    const onlyLoopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost";
    const browser = await chromium.launchPersistentContext("", {
      executablePath: await findOrInstallBrowser(),
      args: [...args, onlyLoopback],
    });
    const page = browser.pages()[0];
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    onTestFinished(async () => {
      await browser.close();
      expect(errors).toEqual([]);
    });
    page.setDefaultTimeout(120_000);
    await page.goto(server.output.stdout.match(/http\S+/)[0]);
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
