import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALL } from "../support/all.ts";
import { runnerIn } from "../support/command.ts";
import { toJsonLines } from "../support/json-lines.ts";
import {
  awkwardRun,
  HEBREW,
  layoutFaults,
  LONG_NAME,
  resize,
  RIGHT_TO_LEFT_OVERRIDE,
  WIDTHS,
} from "../support/layout.ts";
import { mockServer } from "../support/mock-server.ts";
import { expectAccessible, exported, servedPage } from "../support/page.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const command = runnerIn(scratch);
const visit = servedPage();

let run;

async function openRun() {
  run ??= await awkwardRun(command, scratch);
  const page = await visit();
  await page.getByRole("link", { name: "Open a link" }).click();
  await page.getByLabel("Open a run file").setInputFiles(run.file);
  await page.locator(".chart-drawing svg").waitFor();
  return page;
}

/** Axe is slow, so it checks only the widths in `axeAt`, unless every test is to run. */
async function expectToFit(page, view, axeAt = [375]) {
  for (const width of WIDTHS) {
    await resize(page, width);
    expect(await layoutFaults(page), `${view} at ${width} pixels`).toEqual([]);
    if (ALL || axeAt.includes(width)) await expectAccessible(page);
  }
}

async function saveSvg(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save SVG" }).click(),
  ]);
  return { name: download.suggestedFilename(), svg: readFileSync(await download.path(), "utf8") };
}

test("long and right-to-left names fit every view on a phone, a laptop and a monitor, and axe finds nothing serious", async () => {
  const page = await openRun();
  await page.getByRole("tab", { name: "Subjects" }).click();
  await page.getByText("All figures, as tables").first().click();
  await page.locator(".question-row").first().click();
  await page.locator(".decision").first().waitFor();
  await expectToFit(page, "the result and the explorer", [375, 1280]);

  await page.getByRole("link", { name: "New run" }).click();
  await page.getByRole("button", { name: "A server…" }).click();
  await page.getByLabel("Server address").fill((await mockServer()).url);
  await page.getByLabel("Its name for the model").fill(LONG_NAME);
  const turned = scratch(`my${RIGHT_TO_LEFT_OVERRIDE}set.jsonl`, toJsonLines(questions(9)));
  await page.getByLabel("Questions from a file").setInputFiles(turned);
  await page
    .locator(".start-bar")
    .getByText(new RegExp(`${LONG_NAME} · my.?set`))
    .waitFor();
  await page.getByText("EoT settings").click();
  await expectToFit(page, "the form");

  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await page.getByRole("region", { name: "Runs" }).getByText(LONG_NAME).waitFor();
  await expectToFit(page, "the library", []);

  await page.goto(page.url().replace(/#.*/, run.link));
  await page.getByRole("button", { name: "Reproduce" }).waitFor();
  await expectToFit(page, "the link");
});

test.runIf(ALL)("every chart and its table fit", async () => {
  const page = await openRun();
  await page.getByText("As a table").click();
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await expectToFit(page, await tab.innerText());
  }
});

test.runIf(ALL)("the dialogs and the remaining views fit", async () => {
  const page = await openRun();
  for (const name of ["Share", "Export"]) {
    await page.getByRole("button", { name, exact: true }).click();
    await page.getByLabel(/^(Link, of|Formats)/).waitFor();
    await expectToFit(page, name);
    await page.keyboard.press("Escape");
  }
  for (const name of ["Try one question", "Write a method", "Benchmark", "Open a link"]) {
    await page.getByRole("link", { name }).click();
    await page.getByRole("heading", { level: 1, name }).waitFor();
    await expectToFit(page, name);
  }
});

test("methods with different numbers of examples are each given their own", async () => {
  const page = await openRun();
  const heading = "practice · marked · 6 questions · 0 or 2 examples · 2 repeats";
  const section = page.locator("section", { has: page.getByRole("heading", { name: heading }) });
  expect(await section.getByRole("columnheader").nth(1).innerText()).toBe("Examples");
  expect(await section.locator("[data-column=Examples]").allInnerTexts()).toEqual(["0", "2", "2"]);
  expect(await page.locator("figcaption").last().innerText()).toContain("2 examples, but 0 for Standard (shots 0)");
  expect((await exported(page, "LaTeX tables")).toString()).toContain(`\\caption{${heading}}`);
});

test("a chart has a panel for each model and set, and saves under its own name, on white and untitled", async () => {
  const page = await openRun();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.getByRole("tab", { name: "Accuracy" }).click();
  const panels = await saveSvg(page);
  expect(panels.name).toMatch(/^winnow-[\d-]{19}-accuracy-all_models-all_datasets-panel_1\.svg$/);
  for (const text of [`practice · ${HEBREW}`, "practice · marked", "VeryLong", ">Accuracy<", ">Lines are 95%"])
    expect(panels.svg).toContain(text);
  // The colours are those of style.css: here the dark theme's paper, and below white and the light theme's SEDE.
  expect(panels.svg).toMatch(/<rect [^>]*fill="rgb\(21, 24, 27\)"/);

  const charts = page.getByRole("region", { name: "Charts" });
  await charts.getByLabel("On white").check();
  await charts.getByLabel("With title and caption").uncheck();
  await charts.getByRole("tab", { name: "Cost" }).click();
  await charts.getByRole("combobox", { name: "Model" }).selectOption("practice");
  await charts.getByRole("combobox", { name: "Set" }).selectOption("marked");
  const { name, svg } = await saveSvg(page);
  expect(name).toMatch(/-cost-practice-marked-cost_promptTokens-white-untitled\.svg$/);
  expect(svg).toMatch(/<rect [^>]*fill="rgb\(255, 255, 255\)"/);
  expect(svg).toContain('fill="rgb(0, 122, 90)"');
  expect(svg).toContain(">Prompt tokens per question<");
  expect(svg).not.toMatch(/>Accuracy against cost|>practice|>Higher is more/);
});
