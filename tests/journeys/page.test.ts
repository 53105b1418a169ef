import { expect, test } from "vitest";
import { runnerIn } from "../support/command.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { exportRun, servedPage } from "../support/page.ts";
import { distanceBetween } from "../support/reference.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const command = runnerIn(scratch);
const visit = servedPage();

async function startRun(page, { limit, shots }) {
  await page.getByLabel("Questions to ask").fill(String(limit));
  await page.getByLabel("Examples per prompt").fill(String(shots));
  await page.getByRole("button", { name: "Start" }).click();
}
const finished = (page) => page.getByText("Run finished").waitFor();

test("the user's own files give the run that the command gives, and it is there after a reload", async () => {
  const dataset = scratch("<img src=x onerror=alert(1)>.jsonl", toJsonLines(questions(6)));
  const demos = scratch("examples.jsonl", toJsonLines(questions(4, { prefix: "t" })));
  const page = await visit();
  await page.getByLabel("Questions from a file").setInputFiles(dataset);
  await page.getByLabel("Examples from a file").setInputFiles(demos);
  await page.getByRole("option", { name: "examples.jsonl", selected: true }).waitFor({ state: "attached" });
  await page.getByText("SEDE settings").click();
  await page.getByLabel("Options in each contest").fill("3");
  await startRun(page, { limit: 4, shots: 2 });
  await finished(page);

  await page.reload();
  expect(await page.getByRole("heading", { level: 1 }).innerText()).toBe(
    "practice · <img src=x onerror=alert(1)> · 4 questions · 2 examples",
  );
  const file = await exportRun(page);
  expect(await page.locator("tbody [data-method] > th").allInnerTexts()).toEqual(["Standard", "EoT", "SEDE", "DEBIAS"]);
  expect(await page.locator("tbody [data-method] > td:nth-of-type(2)").allInnerTexts()).toEqual(
    file.arms.map(({ accuracy }) => `${(100 * accuracy).toFixed(1)}%`),
  );
  expect(await page.getByLabel("Notes").innerText()).toMatch(/is a toy/);
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  expect(await page.getByRole("region", { name: "Runs" }).innerText()).toMatch(/16 of 16 answers · finished/);
  await page.context().close();

  const { run } = await command([
    "--dataset",
    dataset,
    "--demos",
    demos,
    "--limit",
    "4",
    "--shots",
    "2",
    "--sede-contest-size",
    "3",
  ]);
  expect(file.experiment).toEqual({ ...run.experiment, preset: "quick" });
  expect(distanceBetween(file, run)).toBeLessThan(0.001);
});

test("refuses a bad file and a bad setting by name, and keeps the form", async () => {
  const page = await visit();
  await page.getByLabel("Questions from a file").setInputFiles(scratch("empty.jsonl", ""));
  expect(await page.getByRole("alert").innerText()).toMatch(/Cannot read empty.jsonl: it is empty/);
  await page.getByRole("combobox", { name: "Questions from" }).selectOption("sample");
  await startRun(page, { limit: 0, shots: 3 });
  await page.getByRole("alert").getByText("“Questions to ask” must be at least 1, not 0.").waitFor();
  expect(await page.getByLabel("Examples per prompt").inputValue()).toBe("3");
});

test.each([
  ["light", "rgb(29, 35, 39)"],
  ["dark", "rgb(228, 231, 233)"],
])("the built page has its %s theme's ink, and fits a phone", async (colorScheme, ink) => {
  const page = await visit();
  await page.emulateMedia({ colorScheme });
  await page.setViewportSize({ width: 360, height: 700 });
  await page.getByText("EoT settings").click();
  expect(await page.getByRole("heading", { level: 1 }).evaluate((heading) => getComputedStyle(heading).color)).toBe(
    ink,
  );
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
});
