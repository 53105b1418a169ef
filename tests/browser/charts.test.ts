import { readFileSync } from "node:fs";
import axe from "axe-core";
import { expect, test } from "vitest";
import { toJsonLines } from "../support/json-lines.ts";
import { servedPage } from "../support/page.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const HOSTILE = "<img src=x onerror=alert(1)>";

const scratch = scratchFolder();
const visit = servedPage();

async function save(page, format) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: `Save ${format}` }).click(),
  ]);
  expect(download.suggestedFilename()).toMatch(
    new RegExp(`-subjects-practice-set-order_accuracy.${format.toLowerCase()}$`),
  );
  return readFileSync(await download.path());
}

test("a run's charts fill in, work by keyboard, keep a subject as text, and save as SVG and PNG", async () => {
  const set = questions(2, { options: 3, subject: (index) => (index === 0 ? HOSTILE : "bell\u0007 & co") });
  const page = await visit();
  const fetched = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .join(),
    );
  await page.getByLabel("Questions from a file").setInputFiles(scratch("set.jsonl", toJsonLines(set)));
  await page.getByText(/^Check-up: 2 /).waitFor();
  await page.getByLabel("Examples per prompt").fill("0");
  expect(await fetched()).not.toMatch(/chart-tabs/);
  await page.getByRole("button", { name: "Start" }).click();

  const charts = page.getByRole("region", { name: "Charts" });
  const chosen = charts.getByRole("tab", { selected: true });
  await charts.getByRole("tab", { name: "Cost" }).click();
  await page.getByText("Run finished").waitFor();
  await charts.getByRole("img", { name: /^Accuracy against cost\. .* · 2 questions/ }).waitFor();
  expect(await fetched()).toMatch(/chart-tabs/);

  for (const tab of ["Rounds", "Position bias", "Calibration", "Subjects", "Confidence", "Accuracy", "Cost"]) {
    await page.keyboard.press("ArrowRight");
    expect(await chosen.and(page.locator(":focus")).innerText()).toBe(tab);
    await expect
      .poll(() => charts.locator("svg [data-method=eot], svg [data-method=sede]").count(), { timeout: 10_000 })
      .toBeGreaterThan(0);
  }
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.reload();
  expect(await chosen.innerText()).toBe("Subjects");
  await charts.getByText("As a table").click();
  await charts.getByRole("rowheader", { name: HOSTILE }).waitFor();
  expect(await charts.getByRole("img").textContent()).toContain(`${HOSTILE} (1)`);
  expect(await charts.locator("img").count()).toBe(0);
  await page.evaluate(axe.source);
  expect(await page.evaluate(async () => (await window.axe.run(".charts")).violations)).toEqual([]);

  const svg = (await save(page, "SVG")).toString();
  expect(svg).not.toMatch(/var\(|light-dark|<img/);
  const texts = await page.evaluate((source) => {
    const file = new DOMParser().parseFromString(source, "image/svg+xml");
    return Array.from(file.querySelectorAll("parsererror, text"), (text) => text.firstChild.textContent);
  }, svg);
  expect(texts).toEqual(expect.arrayContaining(["Accuracy by subject", "SEDE", `${HOSTILE} (1)`, "bell & co (1)"]));
  // The colours are those of style.css: SEDE's in the light theme, then the paper's and SEDE's in the dark.
  expect(svg).toContain('fill="rgb(0, 122, 90)"');

  await page.emulateMedia({ colorScheme: "dark" });
  const png = await page.evaluate(
    async (base64) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const pixels = new DataView(context.getImageData(0, 0, image.width, image.height).data.buffer);
      const colours = new Set();
      for (let at = 0; at < pixels.byteLength; at += 4) colours.add(pixels.getUint32(at));
      return { width: image.width, corner: pixels.getUint32(0), hasSede: colours.has(0x4cc9a2ff) };
    },
    (await save(page, "PNG")).toString("base64"),
  );
  expect(png).toEqual({ width: 1800, corner: 0x15181bff, hasSede: true });
});
