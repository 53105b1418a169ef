// The Runs tab: deleting, naming, other tabs, and damaged records.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { tableOf } from "../support/faults.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { confirmDeletion, expectAccessible, exportRun, servedPage } from "../support/page.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const visit = servedPage();

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const section = (page, name) => page.getByRole("region", { name, exact: true });
const row = (page, name, hasText) => section(page, name).getByRole("listitem").filter({ hasText });
const goTo = (page, name) => page.getByRole("link", { name, exact: true }).click();

async function openSet(page, name, count) {
  await goTo(page, "New run");
  const file = scratch(`${name}.jsonl`, toJsonLines(questions(count, { prefix: name })));
  await page.locator("input[type=file]").first().setInputFiles(file);
  await page.getByText(`Check-up: ${count.toLocaleString("en-US")} questions`).waitFor();
}

async function start(page, count) {
  await page.getByLabel("Questions to ask").fill(String(count));
  await page.getByLabel("Examples per prompt").fill("1");
  await button(page, "Start").click();
}

async function rename(page, scope, name) {
  await button(scope, "Rename").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

async function saved(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** Writes each [table, key, value] straight into the page's database. With no value, deletes the key. */
function overwrite(page, entries) {
  return page.evaluate(async (entries) => {
    const opening = indexedDB.open("winnow");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction([...opening.result.objectStoreNames], "readwrite");
    for (const [table, key, ...value] of entries) {
      if (value.length > 0) transaction.objectStore(table).put(value[0], key);
      else transaction.objectStore(table).delete(key);
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    opening.result.close();
  }, entries);
}

test("a run is listed as paused and keeps its name, one deletion needs one confirmation, and other tabs follow", async () => {
  const page = await visit();
  page.setDefaultTimeout(8000);
  for (const name of ["first", "second"]) await openSet(page, name, 5);
  await openSet(page, "long", 3000);
  await start(page, 2900);
  await button(page, "Pause").click();
  await rename(page, page, "Secret <b>pilot</b>");
  await goTo(page, "Runs");
  const run = row(page, "Runs", "Secret <b>pilot</b>");
  expect(await run.innerText()).toMatch(/practice · long · .* answers · paused/);
  await goTo(page, "Paused");
  await button(page, "Stop").click();
  await page.getByText("Run stopped").waitFor();
  await button(page, "Resume").click();
  await button(page, "Pause").waitFor();
  await button(page, "Stop").click();
  await page.getByText("Run stopped").waitFor();
  await page.reload();
  await page.getByText("Secret <b>pilot</b>").waitFor();
  await goTo(page, "Runs");
  await rename(page, run, "Secret trial");
  const file = await saved(page, button(section(page, "Runs"), "Export"));
  expect(file.name).toMatch(/^Secret trial .*json$/);
  expect(file.text).not.toContain("Secret");

  const sets = () => section(page, "Question sets").getByRole("listitem").allInnerTexts();
  await button(page, "Delete first.jsonl").dblclick();
  await page.getByRole("alertdialog", { name: "Delete the question set first.jsonl?" }).waitFor();
  await expectAccessible(page);
  expect(await sets()).toHaveLength(3);
  await button(page.getByRole("alertdialog"), "Delete").dblclick();
  await expect.poll(sets).toEqual([expect.stringContaining("long.jsonl"), expect.stringContaining("second.jsonl")]);
  await button(page, "Delete long.jsonl").click();
  expect(await page.getByRole("alertdialog").innerText()).toContain(
    "1 unfinished run cannot be resumed without it: Secret trial.",
  );
  await page.keyboard.press("Enter");
  await page.getByRole("alertdialog").waitFor({ state: "detached" });

  // One tab hears of the deletion. The other does not, like a tab that the browser has frozen.
  const [told, untold] = [await page.context().newPage(), await page.context().newPage()];
  await untold.addInitScript(() => (BroadcastChannel.prototype.addEventListener = () => undefined));
  for (const tab of [told, untold]) {
    await tab.goto(page.url());
    await row(tab, "Runs", "Secret trial").waitFor();
  }
  expect(await section(told, "Question sets").getByRole("listitem").count()).toBe(2);
  await button(section(page, "Runs"), "Delete").click();
  await confirmDeletion(page);
  await section(told, "Runs").getByText("None yet.").waitFor();
  await button(untold, "Resume").click();
  await untold.getByText("That run cannot be resumed: it has been deleted").waitFor();
  expect([await tableOf(page, "runs"), await tableOf(page, "questions")]).toEqual([[], []]);
});

test("a damaged record of any table is named, exported and deleted, and everything else works", async () => {
  const page = await visit();
  page.setDefaultTimeout(8000);
  for (const name of ["unlisted", "cut"]) await openSet(page, name, 12);
  await start(page, 6);
  await page.getByText("Run finished").waitFor();
  const sound = await exportRun(page);
  const tables = {};
  for (const name of ["runs", "questions", "items", "examples", "datasets", "summaries", "answers"])
    tables[name] = await tableOf(page, name);
  const [[, record]] = tables.runs;
  const [[, asked]] = tables.questions;

  /** The sound run under another id, which is also its name. */
  const copyOfRun = (id, changes = {}) => [
    ["runs", id, { ...record, id, ...changes }],
    ["questions", id, asked],
    ["questions", [id, "name"], id],
    ...["items", "examples"].flatMap((table) => tables[table].map(([key, value]) => [table, key.with(0, id), value])),
  ];
  const summaryKey = (source) => tables.summaries.find(([key]) => key[0] === source)[0];
  const [, cutPin] = summaryKey("cut.jsonl");
  const cutSet = tables.datasets.find(([pin]) => pin === cutPin)[1];
  const reply = tables.answers[0][1].reply;
  const badAnswers = [null, 7, { reply: {} }, { reply: { ...reply, logMasses: [0] } }];
  await overwrite(page, [
    ...copyOfRun("no-arms", { arms: undefined }),
    ...copyOfRun("no-experiment", { experiment: {} }),
    ...copyOfRun("null-record"),
    ["runs", "null-record", null],
    ...copyOfRun("lost-item"),
    ["items", ["lost-item", 1, 2]],
    ...copyOfRun("null-example"),
    ["examples", tables.examples[0][0].with(0, "null-example"), null],
    ...copyOfRun("repairable", { status: "stopped" }),
    ["questions", "repairable", asked.slice(0, 2)],
    ["items", ["repairable", 0, 0], null],
    ["answers", ["repairable", 0, "practice"], null],
    ...badAnswers.map((value, index) => ["answers", tables.answers[index][0], value]),
    ["summaries", summaryKey("unlisted.jsonl"), null],
    ["datasets", cutPin, { questions: cutSet.questions.slice(0, 9) }],
  ]);
  await page.evaluate(async () => {
    const records = await caches.open("winnow/own-models");
    await records.put("https://own-models.invalid/models?name=.%2Fmine", new Response('{"name": "./mi'));
  });

  await page.reload();
  expect(await exportRun(page)).toEqual(sound);
  await page.goto(new URL("#/runs/null-record", page.url()).href);
  await page.getByText("What this browser has stored of that run is damaged").waitFor();
  await goTo(page, "Runs");
  const titles = async (name) =>
    (await section(page, name).getByRole("listitem").allInnerTexts()).map((text) => text.split("\n")[0]).sort();
  const listedRuns = ["lost-item", "null-example", "repairable"];
  const unreadable = ["./mine", "no-arms", "no-experiment", "null-record", "unlisted.jsonl"];
  await expect.poll(() => titles("Damaged")).toEqual([...unreadable, ...listedRuns, "cut.jsonl"].sort());
  expect(await titles("Runs")).toEqual([...listedRuns, "practice · cut"].sort());

  await button(row(page, "Runs", "lost-item"), "Export").click();
  await section(page, "Runs").getByText("What this browser has stored of that run is damaged").waitFor();
  const left = JSON.parse((await saved(page, button(row(page, "Damaged", "no-arms"), "Export"))).text);
  expect([left.record.rows, left.questions, left.items.length]).toEqual([sound.rows, sound.questions, 24]);

  await button(row(page, "Runs", "repairable"), "Resume").click();
  await page.getByText('The stored copy of "cut.jsonl" is damaged').waitFor();
  await openSet(page, "unlisted", 12);
  await openSet(page, "cut", 12);
  await goTo(page, "Runs");
  await button(row(page, "Runs", "repairable"), "Resume").click();
  await page.getByText("Run finished").waitFor();
  const repaired = await exportRun(page);
  const steps = ({ arms }) => arms.map(({ items }) => items.map((item) => item.steps));
  expect(steps(repaired)).toEqual(steps(sound));
  expect((await verifyRun(repaired)).problems).toEqual([]);

  await goTo(page, "Runs");
  const rest = ["./mine", "lost-item", "no-arms", "no-experiment", "null-example", "null-record"];
  await expect.poll(() => titles("Damaged")).toEqual(rest);
  for (const title of rest) {
    await button(row(page, "Damaged", title), "Delete").click();
    await confirmDeletion(page);
    await row(page, "Damaged", title).waitFor({ state: "detached" });
  }
  expect(new Set((await tableOf(page, "items")).map(([[id]]) => id))).toEqual(new Set([sound.id, "repairable"]));
});
