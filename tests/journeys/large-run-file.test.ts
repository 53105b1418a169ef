// Run files that are longer than a string can be. Repeats that share their calls make one from few requests.
import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { ALL } from "../support/all.ts";
import { winnow } from "../support/command.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { mockServer } from "../support/mock-server.ts";
import { servedPage } from "../support/page.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const visit = servedPage();
const out = scratch("run.json");

/** Each of its 60 repeats records one prompt of 50 KB for each question. The quotation mark makes a string two bytes wide. */
async function runWith(count) {
  const server = await mockServer();
  const experiment = {
    datasets: [scratch("set.jsonl", toJsonLines(questions(count)))],
    methods: ["standard"],
    repeats: 60,
    instruction: `Don’t guess. ${"Deliberate thoroughly. ".repeat(2200)}`,
    shots: 0,
  };
  const args = ["--endpoint", server.url, "--model", "big", "--with-prompts", "--profile", scratch("profile")];
  return { server, ...(await winnow(["run", scratch("big.json", JSON.stringify(experiment)), ...args, "--out", out])) };
}

test("a run whose file would be too large is refused before it asks anything", async () => {
  const { code, stderr, server } = await runWith(1000);
  expect([code, server.requests.length]).toEqual([2, 0]);
  expect(stderr).toMatch(/could take [\d,]+ MB, and the limit is 1,200 MB. Leave out --with-prompts/);
});

test.runIf(ALL)(
  "a run file of 600 MB is written, verified, exported and opened in the page",
  { timeout: 600_000 },
  async () => {
    const { code, stderr } = await runWith(200);
    expect(code, stderr.slice(-1000)).toBe(0);
    expect(statSync(out).size).toBeGreaterThan(600e6);
    expect(await winnow(["verify", out])).toMatchObject({ code: 0, stdout: expect.stringContaining("12,000 answers") });
    await winnow(["export", out, "--format", "run", "--out", scratch("copy.json")]);
    expect(statSync(scratch("copy.json")).size).toBe(statSync(out).size);

    const page = await visit([]);
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    await page.getByLabel("Open a run file").setInputFiles(out);
    await page.getByText("Run finished: 12,000 of 12,000 answers").waitFor();
  },
);
