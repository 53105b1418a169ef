// "Run it yourself" on the real model. WINNOW_TEST_WEIGHTS is its Hugging Face folder, which must be called smollm2-1.7b.
// A folder with the name of a smaller built-in model puts that model in its place.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { BUILT_IN_CHECKPOINTS } from "../../src/engines/catalogue/built-in-models.ts";
import { start } from "../support/command.ts";
import { exportRun } from "../support/page.ts";
import { publishers } from "../support/publishers.ts";
import { scratchFolder } from "../support/scratch.ts";

const WEIGHTS = process.env.WINNOW_TEST_WEIGHTS;
const STUDIED = "smollm2-1.7b";
const HOUR = 3_600_000;
const scratch = scratchFolder();
const { files, env } = await publishers();

function sendFile(path, response) {
  const { size } = statSync(path);
  const [, from = 0, to] = /bytes=(\d+)-(\d*)/.exec(response.req.headers.range) ?? [];
  const [start, end] = [Number(from), Math.min(Number(to || size), size - 1)];
  const range = response.req.headers.range && { "Content-Range": `bytes ${start}-${end}/${size}` };
  response.writeHead(range ? 206 : 200, { "Content-Length": end - start + 1, ...range });
  createReadStream(path, { start, end }).pipe(response);
}

test.runIf(WEIGHTS)(
  "in a fresh profile, it loads the model and answers a first question",
  { timeout: HOUR },
  async () => {
    const model = basename(WEIGHTS);
    const published = BUILT_IN_CHECKPOINTS.get(model).folder.replace("https://", "");
    for (const name of readdirSync(WEIGHTS))
      files.set(published + name, (response) => sendFile(join(WEIGHTS, name), response));
    const server = start(["--port", "0"], { env, engine: "webllm" });
    onTestFinished(() => void server.child.kill());
    await vi.waitUntil(() => server.output.stdout, { timeout: 60_000 });

    const browser = await chromium.launchPersistentContext(scratch("profile"), {
      executablePath: await findOrInstallBrowser(),
      args: [
        "--enable-unsafe-webgpu",
        "--use-webgpu-adapter=swiftshader",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
      ],
    });
    onTestFinished(() => browser.close());
    const [page] = browser.pages();
    if (model !== STUDIED)
      await page.route("**/assets/shipped-results-*.js", async (route) => {
        const response = await route.fetch();
        await route.fulfill({ response, body: (await response.text()).replace(STUDIED, `${model}:q4f32_1`) });
      });

    await page.goto(server.output.stdout.match(/http\S+/)[0]);
    await page.getByRole("link", { name: "ARC-Challenge", exact: true }).first().click();
    await page.getByText("This run passed").waitFor();
    await page.getByRole("link", { name: "Run it yourself" }).click();
    await page.getByText(`The model ${model}:q4f32_1`).waitFor();
    const began = Date.now();
    await page.getByRole("button", { name: "Download and run" }).click();
    const report = () =>
      page
        .locator(".status, .actions")
        .allInnerTexts()
        .then(
          (texts) => console.log(texts.join(" ").replaceAll(/\s+/g, " ")),
          () => undefined,
        );
    const reporting = setInterval(report, 30_000);
    onTestFinished(() => clearInterval(reporting));
    const answered = page.locator(".status").getByText(/\b[1-9]\d* of \d+ answers/);
    await answered.or(page.getByRole("alert")).first().waitFor({ timeout: HOUR });
    expect(await page.getByRole("alert").allInnerTexts()).toEqual([]);
    console.log(`${model}: a first answer after ${Math.round((Date.now() - began) / 1000)} s.`);

    // Playwright would wait for a button that has gone if the run has just finished.
    await page.evaluate(() =>
      [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Stop")?.click(),
    );
    await page.getByText(/Run (stopped|finished)/).waitFor({ timeout: HOUR });
    const { environment, arms } = await exportRun(page);
    expect(environment.models).toMatchObject([{ name: `${model}:q4f32_1`, selfCheck: { passed: true } }]);
    const items = arms.flatMap(({ items, uncounted = [] }) => [...items, ...uncounted]);
    expect(items.map(({ outcome }) => outcome)).toContain("answered");
    await page.getByText("Replication:").waitFor();
    expect(await page.getByRole("region", { name: "Against the link" }).innerText()).toMatch(
      /only the first of the link's questions[^]*Quantisation: Q8_0 in the link, q4f32_1 here/,
    );
  },
);
