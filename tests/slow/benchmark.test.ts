import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openSession } from "../../bench/speed/session.ts";
import { ARC } from "../../bench/speed/workloads.ts";
import { createProxyFetch } from "../../src/cli/download.ts";
import { ALL } from "../support/all.ts";
import { HAS_ARC } from "../support/command.ts";
import { expectAccessible } from "../support/page.ts";
import { randomModelFile } from "../support/random-model.ts";
import { expectAtMost } from "../support/reference.ts";

/** Its addresses are answered with the random model, in a library that has a sampler as the official ones do. */
const OFFICIAL = "Llama-3.2-1B-Instruct-q4f32_1-MLC";

let session;
beforeAll(async () => {
  async function fetch(url) {
    if (!url.includes("Llama-3.2-1B")) return createProxyFetch()(url);
    return new Response(
      url.endsWith(".wasm") ? readFileSync("tests/fixtures/tiny-stock-kernels.wasm") : randomModelFile(url),
    );
  }
  session = await openSession({ data: "../shared/data", fetch });
});
afterAll(() => session?.close());

test("the sample set comes within 5% of the floor, and computes a seventh of its prompt tokens", async () => {
  const experiment = { datasets: ["sample"], limit: 50 };
  const { cost, floor } = await session.measure({
    experiment,
    way: "winnow",
    counting: { tokens: 12_288, floor: true },
  });
  expect(cost.computedTokens).toBeGreaterThanOrEqual(floor);
  expectAtMost("sample, tokens over the floor", cost.computedTokens / floor, 1.05);
  expectAtMost("sample, share of the prompt tokens", cost.computedTokens / cost.promptTokens, 1 / 7);
});

test.skipIf(!HAS_ARC)("200 ARC questions come within 5% of the floor (skipped without ../shared/data)", async () => {
  const experiment = { ...ARC, models: ["smollm2-135m"], limit: 200 };
  const { cost, floor } = await session.measure({
    experiment,
    way: "winnow",
    counting: { tokens: 12_288, floor: true },
  });
  expect(cost.computedTokens).toBeGreaterThanOrEqual(floor);
  expectAtMost("ARC, tokens over the floor", cost.computedTokens / floor, 1.05);
  expectAtMost("ARC, share of the prompt tokens", cost.computedTokens / cost.promptTokens, 1 / 10);
});

test.skipIf(!HAS_ARC)(
  "50 ARC questions compute an eighth of their tokens (skipped without ../shared/data)",
  async () => {
    const experiment = { ...ARC, models: ["practice"], limit: 50 };
    const { cost } = await session.measure({ experiment, way: "winnow", counting: { tokens: 12_288 } });
    expectAtMost("ARC, share of 50 questions' prompt tokens", cost.computedTokens / cost.promptTokens, 1 / 8);
  },
);

test("the counting backend counts what WebLLM computes, in memory that does not grow, and a second run computes nothing", async () => {
  const experiment = { datasets: ["sample"], shots: 2, limit: 12 };
  const { cost, recheck, gpuBytes } = await session.measure({ experiment, way: "winnow", recheck: true });
  const { calls, promptTokens, computedTokens } = cost;
  expect(computedTokens).toBeGreaterThan(1000);
  expect(recheck).toMatchObject({
    counted: { calls, promptTokens, computedTokens },
    again: { calls, computedTokens: 0, passes: 0 },
  });
  expect(gpuBytes.length).toBeGreaterThan(3);
  expect(Math.max(...gpuBytes)).toBe(gpuBytes[0]);
});

test.runIf(ALL)("WebLLM's public API is measured on a library that has a sampler", async () => {
  const experiment = {
    models: [OFFICIAL],
    datasets: ["sample"],
    methods: ["standard"],
    shots: 0,
    limit: 2,
    layout: "chat",
  };
  const { cost } = await session.measure({ experiment, way: "public-api" });
  expect(cost).toMatchObject({ calls: 2, computedTokens: cost.promptTokens });
  expect(cost.promptTokens).toBeGreaterThan(100);
});

test.runIf(ALL)("the page runs the benchmark, leaves the library empty, and copies its report", async () => {
  const { page } = session;
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(new URL("/#/bench", page.url()).href);
  await page.getByLabel("Data").selectOption("sample");
  await page.getByLabel("Questions").fill("1");
  await page.getByLabel("Context").fill("0");
  await page.getByRole("button", { name: "Run the benchmark" }).click();
  await page.getByText("“Context (tokens)” must be at least").waitFor();
  await page.getByLabel("Context").fill("");
  await page.getByRole("button", { name: "Run the benchmark" }).click();
  await page.getByRole("button", { name: "Copy the report" }).click({ timeout: 200_000 });
  await page.getByText("Copied").waitFor();
  await expectAccessible(page);
  await page.setViewportSize({ width: 375, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  const report = await page.evaluate(() => navigator.clipboard.readText());
  const cellsOf = (way) =>
    report
      .split("\n")
      .find((line) => line.startsWith(`| ${way} `))
      .split("|")
      .slice(2)
      .map((cell) => Number(cell.replaceAll(",", "")));
  const [calls, promptTokens, computed] = cellsOf("Winnow");
  expect(computed).toBeLessThan(promptTokens / 2);
  expect(cellsOf("Winnow, no reuse").slice(0, 3)).toEqual([calls, promptTokens, promptTokens]);
  expect(report).toMatch(/no reuse stands in for WebLLM's public API/);
  expect((await page.evaluate(() => indexedDB.databases())).map(({ name }) => name)).toEqual(["winnow"]);
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await page.getByText("None yet.").first().waitFor();
});
