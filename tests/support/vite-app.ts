// A user's own app, run with Vite's command and opened in Chromium.
import { execFile, spawn } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { expect, onTestFinished, vi } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { ONLY_LOOPBACK, SOFTWARE_GPU } from "./page.ts";

const VITE = resolve("node_modules/vite/bin/vite.js");

/** `options` are those of `spawn`. Returns what Vite printed. */
export async function buildApp(args, options) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [VITE, "build", ...args], options);
  return stdout + stderr;
}

/** Runs `vite dev` or `vite preview` until the test ends, and returns its address. */
export function serveApp(args, options) {
  const env = { ...options.env, NO_COLOR: "1" };
  const server = spawn(process.execPath, [VITE, ...args, "--port", "0"], { ...options, env });
  onTestFinished(() => void server.kill());
  let output = "";
  server.stdout.on("data", (data) => (output += data));
  return vi.waitUntil(() => /Local: +(http\S+)\s/.exec(output)?.[1], { timeout: 60_000 });
}

/** The test fails on any uncaught error in the page, or any request to another site. */
export async function openApp(address, { webGpu = true } = {}) {
  const args = [...(webGpu ? SOFTWARE_GPU : ["--disable-gpu"]), ONLY_LOOPBACK];
  const browser = await chromium.launch({ executablePath: await findOrInstallBrowser(), args });
  const context = await browser.newContext();
  const problems = [];
  context.on("weberror", (error) => problems.push(error.error()));
  context.on("request", (request) => /^https?:\/\/(?!localhost)/.test(request.url()) && problems.push(request.url()));
  onTestFinished(async () => {
    await browser.close();
    expect(problems).toEqual([]);
  });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  await page.goto(address);
  return page;
}
