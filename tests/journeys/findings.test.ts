// The front page, with the results that are shipped.
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { host } from "../support/hosts.ts";
import { layoutFaults, WIDTHS } from "../support/layout.ts";
import { claimRealGpu, expectAccessible, servedPage } from "../support/page.ts";
import { publishers } from "../support/publishers.ts";
import { expectAtMost } from "../support/reference.ts";

const NO_WEBGPU = ["--disable-gpu"];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const { findings } = JSON.parse(readFileSync("findings/summary.json", "utf8"));
const [first] = findings;

// As static hosts do, it compresses, and says when a file has not changed. The first visit's reload asks for all again.
const sockets = new Set();
const site = await host((path, response, { socket, headers }) => {
  sockets.add(socket);
  const name = path === "/" ? "/index.html" : path;
  const caching = { ETag: '"1"', "Cache-Control": "no-cache" };
  if (headers["if-none-match"] === caching.ETag) return response.writeHead(304, caching).end();
  const type = TYPES[extname(name)] ?? "application/octet-stream";
  response.writeHead(200, { ...caching, "Content-Type": type, "Content-Encoding": "gzip" });
  response.end(gzipSync(readFileSync(`dist/page${name}`)));
});
const { env, requested } = await publishers();
const visit = servedPage({ env });
const link = (scope, name) => scope.getByRole("link", { name, exact: true });
const firstFinding = (page) => page.getByRole("region", { name: first.claim, exact: true });

describe.runIf(first)("the findings", () => {
  test("cost under 300 KB from a cold cache without WebGPU, and the site is cached only after them", async () => {
    const args = [...NO_WEBGPU, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"];
    const browser = await chromium.launchPersistentContext("", { executablePath: await findOrInstallBrowser(), args });
    onTestFinished(() => browser.close());
    const [page] = browser.pages();
    await page.goto(site.origin);
    await firstFinding(page).getByText(first.because).waitFor();
    expect(
      await page.evaluate(async () => [crossOriginIsolated, Boolean(await navigator.gpu?.requestAdapter())]),
    ).toEqual([true, false]);
    await page.getByRole("button", { name: "Try a toy model" }).waitFor();
    // Playwright does not see a service worker's requests, so wait until the host has had none for a while.
    for (let asked; asked !== site.asked.length; await page.waitForTimeout(3000)) asked = site.asked.length;
    const kilobytes = [...sockets].reduce((total, { bytesWritten }) => total + bytesWritten, 0) / 1000;
    expectAtMost("front page, KB sent by the host, headers included", kilobytes, 300);

    await link(page, "New run").click();
    await expect.poll(() => site.asked, { timeout: 60_000 }).toContainEqual(expect.stringMatching(/benchmark-view/));
  });

  test("each have a chart and a sentence, and lead to the full result and to running it", async () => {
    const page = await visit(NO_WEBGPU, "");
    for (const { claim, verdict, because, figures } of findings) {
      const section = page.getByRole("region", { name: claim, exact: true });
      expect(await section.innerText()).toContain(verdict + because);
      expect(await section.locator("circle").count()).toBe(figures.filter(({ gap }) => gap).length);
    }
    await expectAccessible(page);
    for (const width of [...WIDTHS, 760]) {
      await page.setViewportSize({ width, height: 700 });
      expect(await layoutFaults(page)).toEqual([]);
    }

    await link(firstFinding(page), "Full result").click();
    const { scores } = first.figures.find(({ experiment }) => experiment === first.experiment);
    await page.getByText("This run passed").waitFor();
    const results = await page.getByRole("main").innerText();
    for (const score of scores.split("→")) expect(results).toContain(score);
    await link(page, "Run it yourself").click();
    expect(await page.getByRole("region", { name: "Run it yourself" }).innerText()).toMatch(
      /another quantisation[^]*SmolLM2-1.7B-Instruct-GGUF:Q4_K_M/,
    );
    await expectAccessible(page);
    expect(requested).toEqual([]);
  });

  test("are run on WebLLM only with a real GPU", async () => {
    const page = await visit(undefined, "");
    await link(firstFinding(page), "Run it yourself").click();
    await page.getByText("The model HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF:Q4_K_M").waitFor();
    await claimRealGpu(page);
    await page.reload();
    await page.getByText("The model smollm2-1.7b:q4f32_1").waitFor();
    expect(await page.getByLabel("Questions to ask").inputValue()).toBe(String(first.figures[0].questions));
  });

  test("fill the form for my model or my questions, and my run is then one click away", async () => {
    const planned = JSON.parse(readFileSync(`findings/experiments/${first.experiment}.json`, "utf8"));
    const page = await visit(undefined, "");
    const field = (name) => page.getByRole("combobox", { name, exact: true });
    await firstFinding(page).getByRole("button", { name: "Try this on my model" }).click();
    await page.getByText("Now choose your model").waitFor();
    expect(await page.getByLabel("Questions to ask").inputValue()).toBe(String(planned.limit));
    expect(await page.locator(".new-run").innerText()).toMatch(
      new RegExp(planned.datasets[0].source ?? planned.datasets[0], "i"),
    );

    await page.goBack();
    await firstFinding(page).getByRole("button", { name: "Try this on my questions" }).click();
    await page.getByText("Now choose your questions").waitFor();
    expect(await field("Model").inputValue()).toBe("HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF:Q4_K_M");
    await field("Model").selectOption("practice");
    await page.getByText("Check-up: 216 questions").waitFor();
    await page.getByLabel("Questions to ask").fill("2");
    await page.getByRole("button", { name: "Start", exact: true }).click();
    await page.getByText("Run finished").waitFor();

    await page.goto(page.url().replace(/#.*/, ""));
    await page.getByText("Your latest run").getByRole("link").first().click();
    await page.getByText("Run finished").waitFor();
  });
});
