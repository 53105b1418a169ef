// A disk that is really full. Unlike a full quota, it closes the database, and Chromium may delete a site's data.
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { makeStoragePersistent } from "../../src/cli/browser/profile.ts";
import { startServer } from "../../src/cli/server/server.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { ALL } from "../support/all.ts";
import { BUILDS } from "../support/builds.ts";
import { start, winnow } from "../support/command.ts";
import { launchOn } from "../support/faults.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { exportRun } from "../support/page.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { smallDisk } from "../support/small-disk.ts";

const scratch = scratchFolder();
const COUNT = 150;
const SET = scratch("mine.jsonl", toJsonLines(questions(COUNT)));
// A terminal is told of every answer, and a log only now and then.
const AS_TERMINAL =
  "--import=data:text/javascript,Object.assign(process.stderr,{isTTY:true,columns:80,cursorTo(){},clearLine(){}})";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const fileAt = (path) => JSON.parse(readFileSync(path, "utf8"));

let server;
beforeAll(async () => void (server = await startServer({ page: `${BUILDS.scripted}/page`, port: 0 })));
afterAll(() => server.close());

/** The finished run has every question's answer, and those of the run so far are among them unchanged. */
async function expectContinued(finished, soFar) {
  expect(soFar.status).toBe("stopped");
  expect(soFar.arms[0].items.length).toBeGreaterThan(0);
  expect(finished).toMatchObject({ id: soFar.id, status: "finished" });
  const steps = (items) => items.map(({ id, steps }) => ({ id, steps }));
  for (const [index, { items }] of finished.arms.entries()) {
    expect(items).toHaveLength(COUNT);
    expect(steps(items)).toEqual(expect.arrayContaining(steps(soFar.arms[index].items)));
  }
  for (const run of [soFar, finished]) expect((await verifyRun(run)).problems).toEqual([]);
}

/** Starts a run, and pauses it after its first results. */
async function pausedRun({ onTestFinished }, profile) {
  const origin = `http://winnow.localhost:${server.port}`;
  await makeStoragePersistent(profile, origin);
  const browser = await launchOn(profile);
  onTestFinished(() => browser.close());
  browser.setDefaultTimeout(10_000);
  const page = await browser.newPage();
  await page.goto(`${origin}/#/`);
  await page.locator("input[type=file]").first().setInputFiles(SET);
  await page.getByText(`Check-up: ${COUNT} questions`).waitFor();
  await page.getByLabel("Questions to ask").fill(String(COUNT));
  await page.getByLabel("Examples per prompt").fill("0");
  await button(page, "Start").click();
  // From inside the page, so that the run cannot end first.
  await page.waitForFunction(() => {
    if (!(document.querySelector("progress[aria-label=Progress]")?.value > 0.15)) return false;
    [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Pause").click();
    return true;
  });
  await page.getByText("Run paused").waitFor();
  return { page, origin, notice: page.getByRole("region", { name: "Storage is full" }) };
}

async function savedSoFar(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save everything so far").click()]);
  return fileAt(await download.path());
}

test("the page pauses, saves the results so far, lists nothing as missing, and goes on once there is room", async (context) => {
  const disk = smallDisk(context);
  const { page, notice } = await pausedRun(context, disk.path("profile"));
  disk.fill();
  await button(page, "Resume").click();
  expect(await notice.innerText()).toMatch(/the disk .* is full. The run is paused/);
  const soFar = await savedSoFar(page);
  expect(await exportRun(page)).toEqual(soFar);

  const reloaded = await page.context().newPage();
  await reloaded.goto(new URL("#/library", page.url()).href);
  await reloaded.getByText("Your runs and question sets cannot be listed").waitFor();
  expect(await reloaded.getByRole("alert").innerText()).toMatch(/the disk .* is full/);

  // Still no room.
  const earlier = await notice.elementHandle();
  await button(page, "Go on").click();
  await earlier.waitForElementState("hidden");
  await notice.waitFor();

  disk.free();
  await button(page, "Go on").click();
  await page.getByText("Run finished").waitFor();
  await expectContinued(await exportRun(page), soFar);
  await button(reloaded, "Delete mine.jsonl").waitFor();
  expect(await reloaded.getByRole("alert").count()).toBe(0);
});

// Chromium does this by itself on a full disk, but not every time.
test.runIf(ALL)(
  "if the browser deletes everything, the page says so, and stores the run and its set again",
  async (context) => {
    const { page, origin, notice } = await pausedRun(context, scratch("cleared"));
    const session = await page.context().newCDPSession(page);
    // With writes in flight, which the browser then never answers.
    await button(page, "Resume").click();
    await session.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb,cache_storage" });
    await notice.getByText("The browser has deleted Winnow's stored runs").waitFor();
    const soFar = await savedSoFar(page);
    await button(page, "Go on").click();
    await page.getByText("Run finished").waitFor();
    await page.reload();
    await expectContinued(await exportRun(page), soFar);
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    await button(page, "Delete mine.jsonl").waitFor();
  },
);

test("the command writes the results so far and says why, clean works, and the same command goes on", async (context) => {
  const disk = smallDisk(context);
  const [profile, out] = [["--profile", disk.path("profile")], disk.path("run.json")];
  const job = ["run", "--dataset", SET, "--shots", "0", "--limit", "all", "--out", out, ...profile];
  const { child, output, ended } = start(job, { env: { NODE_OPTIONS: AS_TERMINAL } });
  context.onTestFinished(() => void child.kill());
  await expect.poll(() => output.stderr, { timeout: 20_000, interval: 5 }).toMatch(/\d{3} of \d+ answers/);
  disk.fill();
  const { code, stderr } = await ended;
  expect(code).toBe(1);
  expect(stderr).toMatch(/winnow: There is no room: the disk .* run the same command to go on.\n$/);
  const soFar = fileAt(out);

  const cleaned = await winnow(["clean", "--answers", ...profile]);
  expect(cleaned).toMatchObject({ code: 0, stdout: expect.stringContaining("1 run, 0 cached answers"), stderr: "" });
  disk.free();
  expect(await winnow(job)).toMatchObject({ code: 0 });
  await expectContinued(fileAt(out), soFar);
});
