import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { getModelEntry } from "../../src/engines/catalogue/catalogue.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { confirmDeletion, expectAccessible, exportRun, servedPage } from "../support/page.ts";
import { publishers } from "../support/publishers.ts";
import { expectAtMost } from "../support/reference.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const { files, env } = await publishers();
const visit = servedPage({ env });
const visitWithWebLLM = servedPage({ engine: "webllm" });

const VERDICT = /too close to call|answers are identical|is (better|worse) than/;
const button = (page, name) => page.getByRole("button", { name, exact: true });
const finished = (page) => page.getByText("Run finished").waitFor();

/** Presses Tab until the control has the focus, and then Enter. */
async function reach(page, control, key = "Enter") {
  await expect.poll(() => control.isEnabled(), { timeout: 60_000 }).toBe(true);
  for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
    expect(presses).toBeLessThan(150);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press(key);
}

test("a first visit is light, and goes to a verdict, an extension and a comparison by keyboard alone", async () => {
  const page = await visitWithWebLLM();
  const scripts = new Set();
  page
    .context()
    .on("request", (request) => request.url().endsWith(".js") && scripts.add(new URL(request.url()).pathname));
  await page.addInitScript(() => {
    window.locksHeld = [];
    navigator.wakeLock.request = async () => (
      window.locksHeld.push(true),
      { release: async () => window.locksHeld.push(false) }
    );
  });
  await page.reload();
  await page.getByText("Check-up: ").waitFor();
  await page.waitForLoadState("networkidle");
  expect([...scripts].join()).toMatch(/evaluator/);
  const kilobytes =
    [...scripts].reduce((total, path) => total + gzipSync(readFileSync(`dist/page${path}`)).length, 0) / 1000;
  expectAtMost("first view, KB of gzipped script with the worker's", kilobytes, 150);
  await expectAccessible(page);

  await reach(page, button(page, "Start"));
  await finished(page);
  expect(await page.locator(".lead").innerText()).toMatch(VERDICT);
  expect(await page.getByRole("heading", { level: 1 }).innerText()).toMatch(
    /^practice · .* · 40 questions · 5 examples$/,
  );
  expect(await page.evaluate(() => window.locksHeld)).toEqual([true, false]);
  await reach(page, page.getByText("All figures, as tables"));
  await expectAccessible(page);
  const first = await exportRun(page);

  await reach(page, button(page, "Extend"));
  await reach(page, page.getByLabel("Questions to ask"), "ArrowUp");
  expect(await page.getByLabel("The plan").innerText()).toMatch(
    /calls.*tokens to compute.*tokens a second measured here[^]*41 questions can resolve/,
  );
  await reach(page, page.getByText("The first prompt, as the model"));
  expect(await page.locator("pre").innerText()).toContain(first.questions[0].stem);
  await expectAccessible(page);
  await reach(page, button(page, "Start"));
  await finished(page);
  const extended = await exportRun(page);
  expect(extended.arms.map(({ items }) => items.slice(0, 40))).toEqual(first.arms.map(({ items }) => items));
  expect(extended.cost.computedTokens).toBeLessThan(first.cost.computedTokens / 4);

  await reach(page, page.getByRole("link", { name: "Runs", exact: true }));
  for (const index of [0, 1]) await reach(page, page.getByRole("checkbox").nth(index), "Space");
  await expectAccessible(page);
  await reach(page, button(page, "Compare the two"));
  await page.getByText(/Questions to ask: 4[01] in A, 4[01] in B/).waitFor();
  await expectAccessible(page);

  await page.goBack();
  await page.reload();
  await button(page, "Compare the two").waitFor();
  await button(page, "Delete").first().click();
  await confirmDeletion(page);
  await expect.poll(() => page.getByRole("checkbox").count()).toBe(1);
  await page.getByRole("link", { name: "New run" }).click();
  expect(await page.getByLabel("Questions to ask").inputValue()).toBe("41");

  // The extended run's examples were its set's own, and do not go with another.
  const examples = page.getByRole("combobox", { name: "Examples from" });
  expect(await examples.locator("option:checked").innerText()).toMatch(/^The set's own/);
  await page.getByRole("combobox", { name: "Questions from" }).selectOption("sample");
  await button(page, "Start").click();
  await finished(page);
  expect((await exportRun(page)).experiment.datasets).toMatchObject([
    { source: "sample", demos: { source: "sample" } },
  ]);
});

test("without WebGPU it says what to do, and still opens and checks run files", async () => {
  const page = await visit(["--disable-gpu"]);
  expect(await page.getByText("Winnow can run GGUF models").innerText()).toMatch(
    /WebGPU.*Use a current Chrome or Edge/,
  );

  const text = readFileSync("tests/fixtures/run-file-v1.json", "utf8");
  const open = async (name, content) => {
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    await page.getByLabel("Open a run file").setInputFiles(scratch(name, content));
  };
  await open("honest.json", text);
  await page.getByText("Opened from honest.json. Its answers and figures follow").waitFor();
  const inAnyOrder = (run) => ({
    ...run,
    demonstrations: new Set(run.demonstrations),
    demonstrationSets: new Set(run.demonstrationSets),
  });
  expect(inAnyOrder(await exportRun(page))).toEqual(
    inAnyOrder({ ...parseRunFile(JSON.parse(text)), id: expect.any(String) }),
  );

  const edited = JSON.parse(text);
  edited.arms[1].accuracy = 0.9;
  await open("edited.json", JSON.stringify(edited));
  expect(await page.getByRole("alert").innerText()).toMatch(/edited.json does not add up[^]*arms\[1\].accuracy is 0.9/);
  await open("cut.json", text.slice(0, 999));
  await page.getByText(/Cannot open cut.json: it is cut off/).waitFor();
});

test("a preset fills the form, a method takes a reading, and the result is laid out as in the paper", async () => {
  const page = await visit();
  await page.getByLabel("Preset").selectOption("position-bias");
  expect(await page.getByRole("combobox", { name: "Model", exact: true }).inputValue()).toBe(
    "Llama-3.2-1B-Instruct-q4f32_1-MLC",
  );
  await page.getByLabel("Search").fill("practice");
  await page.keyboard.press("Enter");
  await button(page, "Remove commonsenseqa").click();
  await page.getByRole("combobox", { name: "Questions from" }).selectOption("sample");
  await page.getByLabel("Questions to ask").fill("2");
  await page.getByLabel("Examples per prompt").fill("0");
  const standard = page.locator("form [data-method=standard]").last();
  await standard.getByText("Standard settings").click();
  await button(page, "Add a variant of Standard").click();
  await standard.getByLabel("How the answer is read").last().selectOption("zero-shot-cot");
  await standard.getByLabel("Most tokens to write").fill("4");
  await button(page, "Start").click();
  await finished(page);

  const { arms, experiment } = await exportRun(page);
  expect(experiment.preset).toBe("position-bias");
  expect(arms.map(({ label }) => label)).toEqual([
    "Standard (direct)",
    "Standard (zero-shot-cot)",
    "DEBIAS",
    "Cyclic",
    "PriDe",
    "SEDE",
  ]);
  expect(arms[1].settings).toEqual({ maxTokens: 4 });
  expect(await page.locator(".figures").first().innerText()).toMatch(/RStd[^]*PriDe/);
});

test("a model is found, swapped for its twin, downloaded with a way to cancel, and deleted", async () => {
  const twin = "Phi-3.5-mini-instruct-q4f32_1-MLC";
  const folder = `huggingface.co/mlc-ai/${twin}/resolve/main`;
  const own = (name) => readFileSync(`public/models/practice/${name}`);
  for (const name of ["mlc-chat-config.json", "tensor-cache.json", "tokenizer.json", "tokenizer_config.json"])
    files.set(`${folder}/${name}`, own(name));
  const { libraries } = await getModelEntry(twin);
  files.set(libraries[0].replace("https://", ""), own("library.wasm"));
  const abandoned = new Promise((resolve) =>
    files.set(`${folder}/model.safetensors`, (response) => response.on("close", resolve).write("part")),
  );

  const page = await visit();
  await page.getByRole("combobox", { name: "Model", exact: true }).selectOption("Phi-3.5-mini-instruct-q4f16_1-MLC");
  expect(await page.getByRole("alert").innerText()).toMatch(/shader-f16/);
  expect(await button(page, "Start").isDisabled()).toBe(true);
  await page.getByRole("button", { name: "Use Phi-3.5" }).click();
  await button(page, "Download now").click();
  await page.getByText(`Downloading ${twin}: `).waitFor();
  await button(page, "Cancel").click();
  await abandoned;

  files.set(`${folder}/model.safetensors`, own("model.safetensors"));
  await button(page, "Download now").click();
  await page.getByText("It is downloaded.", { exact: true }).waitFor();
  await button(page, "Delete it").dblclick();
  await button(page, "Keep it").click();
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await button(page, `Delete ${twin}`).click();
  await confirmDeletion(page);
  await page.getByRole("region", { name: "Downloaded models" }).getByText("None yet.").waitFor();
  const cached = await page.evaluate(async () =>
    (await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys())))
      .flat()
      .map(({ url }) => url),
  );
  expect(cached.filter((url) => url.includes("Phi"))).toEqual([]);
});
