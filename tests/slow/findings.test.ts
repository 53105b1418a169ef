// "Run it yourself" on the real model, in a fresh profile. WINNOW_TEST_GGUF is the model's Q4_K_M file, and
// WINNOW_TEST_WEIGHTS its Hugging Face folder, which must be called smollm2-1.7b. A folder with the name of a smaller
// built-in model puts that model in its place.
import { createReadStream, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { BUILT_IN_CHECKPOINTS } from "../../src/engines/catalogue/built-in-models.ts";
import { start } from "../support/command.ts";
import { publishRepository } from "../support/gguf.ts";
import { hubRedirector } from "../support/hosts.ts";
import { claimRealGpu, exportRun, ONLY_LOOPBACK, SOFTWARE_GPU } from "../support/page.ts";
import { publishers } from "../support/publishers.ts";
import { scratchFolder } from "../support/scratch.ts";

const { WINNOW_TEST_WEIGHTS: WEIGHTS, WINNOW_TEST_GGUF: GGUF } = process.env;
const STUDIED = "smollm2-1.7b";
const HOUR = 3_600_000;
const scratch = scratchFolder();
const mirror = await publishers();
const redirectHub = await hubRedirector(mirror);

function sendFile(path, response) {
  const { size } = statSync(path);
  const [, from = 0, to] = /bytes=(\d+)-(\d*)/.exec(response.req.headers.range) ?? [];
  const [start, end] = [Number(from), Math.min(Number(to || size), size - 1)];
  const range = response.req.headers.range && { "Content-Range": `bytes ${start}-${end}/${size}` };
  response.writeHead(range ? 206 : 200, { "Content-Length": end - start + 1, ...range });
  createReadStream(path, { start, end }).pipe(response);
}

async function freshPage(profile, flags) {
  const server = start(["--port", "0"], { env: mirror.env, engine: "webllm" });
  onTestFinished(() => void server.child.kill());
  await vi.waitUntil(() => server.output.stdout, { timeout: 60_000 });
  const browser = await chromium.launchPersistentContext(scratch(profile), {
    executablePath: await findOrInstallBrowser(),
    args: [...flags, ONLY_LOOPBACK],
  });
  onTestFinished(() => browser.close());
  return { page: browser.pages()[0], address: server.output.stdout.match(/http\S+/)[0] };
}

async function expectFirstAnswer(page, model) {
  await page.getByRole("link", { name: "ARC-Challenge", exact: true }).first().click();
  await page.getByText("This run passed").waitFor();
  await page.getByRole("link", { name: "Run it yourself" }).click();
  await page.getByText(`The model ${model}`).waitFor();
  await page.getByLabel("Questions to ask").fill("1");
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
  expect(environment.models).toMatchObject([{ name: model, selfCheck: { passed: true } }]);
  const items = arms.flatMap(({ items, uncounted = [] }) => [...items, ...uncounted]);
  expect(items.map(({ outcome }) => outcome)).toContain("answered");
  await page.getByText("Replication:").waitFor();
  expect(await page.getByRole("region", { name: "Against the link" }).innerText()).toMatch(
    RegExp(`only the first of the link's questions[^]*Quantisation: Q8_0 in the link, ${model.split(":")[1]} here`),
  );
}

test.runIf(WEIGHTS)("with a GPU, WebLLM loads the model and answers a first question", { timeout: HOUR }, async () => {
  const model = basename(WEIGHTS);
  const published = BUILT_IN_CHECKPOINTS.get(model).folder.replace("https://", "");
  for (const name of readdirSync(WEIGHTS))
    mirror.files.set(published + name, (response) => sendFile(join(WEIGHTS, name), response));
  const { page, address } = await freshPage("webllm", SOFTWARE_GPU);
  await claimRealGpu(page);
  if (model !== STUDIED)
    await page.route("**/assets/shipped-results-*.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: (await response.text()).replace(STUDIED, `${model}:q4f32_1`) });
    });
  await page.goto(address);
  await expectFirstAnswer(page, `${model}:q4f32_1`);
});

test.runIf(GGUF)("without a GPU, llama.cpp loads it and answers a first question", { timeout: HOUR }, async () => {
  const repository = "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF";
  publishRepository(mirror, repository, { "smollm2-1.7b-instruct-q4_k_m.gguf": readFileSync(GGUF) });
  const { page, address } = await freshPage("gguf", ["--disable-gpu"]);
  await redirectHub(page);
  await page.goto(address);
  await expectFirstAnswer(page, `${repository}:Q4_K_M`);
});
