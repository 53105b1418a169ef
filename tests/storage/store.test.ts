import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { IDBFactory } from "fake-indexeddb";
import { openDB } from "idb";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { RunAggregator } from "../../src/results/run-aggregator.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { toRunFile } from "../../src/results/run-file/run-file.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { findUnfinishedRun } from "../../src/session/resume.ts";
import { loadRunToResume } from "../../src/session/run.ts";
import { Store } from "../../src/storage/store.ts";
import { storedRunFile } from "../../src/storage/stored-run-file.ts";
import { ENVIRONMENT, planOf, questions } from "../support/runs.ts";

beforeEach(() => void (globalThis.indexedDB = new IDBFactory()));

const plan = planOf({ methods: ["standard", "eot"], shots: 0, limit: 11 });
const record = new RunAggregator(plan, ENVIRONMENT, []).record("running");
const run = (id, startedAt = "2026-01-01T00:00:00Z") => ({
  ...record,
  id,
  startedAt,
  progress: { ...record.progress, cohorts: 1 },
});
const asked = questions(11);
const placed = (arm, position, outcome = "answered") => ({
  arm,
  position,
  cohort: 0,
  item: { id: `q${position}`, question: position, outcome, flags: [], steps: [], cost: {} },
});

test("answers persist to the next visit, and missing answers are undefined", async () => {
  await (await Store.open()).answers.put([["a", { logMasses: [-1] }]]);
  expect(await (await Store.open()).answers.get(["b", "a"])).toEqual([undefined, { logMasses: [-1] }]);
});

test("a run's items come back in order, each at its latest round, and with none of another run's", async () => {
  const store = await Store.open();
  await store.createRun(run("a"), asked);
  await store.updateRun(run("a"), [placed(1, 0, "pending"), placed(0, 10), placed(0, 2, "pending")]);
  await store.updateRun(run("a"), [placed(0, 2)]);
  await store.createRun(run("ab", "2026-02-02T00:00:00Z"), asked, [placed(0, 0)]);

  const { record, questions, items } = await store.getRun("a");
  expect(toRunFile(record, questions, items)).toMatchObject({
    questions: asked,
    arms: [{ items: [{ id: "q2" }, { id: "q10" }] }, { items: [], uncounted: [{ id: "q0" }] }],
  });
  expect((await store.listRuns()).map(({ id }) => id)).toEqual(["ab", "a"]);
});

test("a run's examples are stored apart from its record, which stays small, and go with the run", async () => {
  const store = await Store.open();
  const setOf = (draw) => ({ dataset: "set", repeat: 0, draw, shots: 1, subject: null, optionCount: 2, examples: [] });
  const demonstrationSets = [setOf(1), setOf(2)];
  await store.createRun({ ...run("a"), demonstrationSets: demonstrationSets.slice(0, 1) }, []);
  await store.updateRun({ ...run("a"), demonstrationSets }, []);
  expect(await store.listRuns()).toEqual([run("a")]);
  expect((await store.getRun("a")).record.demonstrationSets).toEqual(demonstrationSets);
  await store.deleteRun("a");
  expect((await store.getExamples("a")).demonstrationSets).toEqual([]);
});

test("a migrated run is resumed only if today's rules ask the same questions", async () => {
  const store = await Store.open();
  await store.createRun({ ...run("a"), status: "stopped", migratedFrom: 1 }, asked);
  await store.putName("a", "Pilot");
  expect(await loadRunToResume(store, "a", { questions: asked })).toBeDefined();
  expect(await loadRunToResume(store, "a", { questions: asked.slice(1) })).toBeUndefined();
  expect(await store.listNames()).toEqual(new Map([["a", "Pilot"]]));
});

test("closes for a newer release's upgrade, says so, and leaves that database alone", async () => {
  const store = await Store.open();
  await store.createRun(run("a"), []);
  (await openDB("winnow", 3)).close();
  await expect(store.updateRun(run("b"), [])).rejects.toThrow(/newer Winnow.*another tab. Reload/);
  await expect(Store.open()).rejects.toThrow(/newer Winnow.*untouched/);
  const newer = await openDB("winnow");
  expect([newer.version, await newer.getAll("runs")]).toEqual([3, [run("a")]]);
});

test("does not wait for ever behind an upgrade that a frozen tab holds up", async () => {
  const frozen = await openDB("winnow", 1);
  const upgrading = openDB("winnow", 2);
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const opening = Store.open();
  const refused = expect(opening).rejects.toThrow(/Another tab is holding up/);
  while (vi.getTimerCount() === 0) await new Promise((resolve) => setImmediate(resolve));
  vi.runAllTimers();
  await refused;
  frozen.close();
  await upgrading;
});

test("a value out of range, or a word of a later release, is no damage", async () => {
  const store = await Store.open();
  await store.createRun({ ...run("a"), cost: { ...record.cost, seconds: NaN }, corrections: ["later"] }, []);
  await store.createRun({ ...run("b"), cost: { ...record.cost, seconds: "0" } }, []);
  expect((await store.listRuns()).map(({ id }) => id)).toEqual(["a"]);
});

/** Returns its tables. `changed` are rows of `runs` to store as well. */
async function storeVersion1(changed = []) {
  const { version, tables } = JSON.parse(readFileSync("tests/fixtures/database-v1.json", "utf8"));
  const upgrade = (db) => {
    for (const [name, rows] of Object.entries(tables)) {
      const table = db.createObjectStore(name);
      for (const [key, value] of name === "runs" ? [...rows, ...changed] : rows) table.put(value, key);
    }
  };
  (await openDB("winnow", version, { upgrade })).close();
  return tables;
}

test("a damaged run of the first release does not keep its other runs from opening", async () => {
  await storeVersion1([
    ["null", null],
    ["bare", { id: "bare" }],
  ]);
  const store = await Store.open();
  expect((await store.listRuns()).map(({ status }) => status)).toEqual(["running", "finished"]);
  expect((await store.salvageRun("bare")).record).toEqual({ id: "bare" });
});

test("opens the whole of a database that the first release wrote", async () => {
  const tables = await storeVersion1();
  const store = await Store.open();

  const runs = await store.listRuns();
  expect(runs.map(({ status }) => status)).toEqual(["running", "finished"]);
  let items = 0;
  for (const { id } of runs) {
    const file = await storedRunFile(store, id);
    expect((await verifyRun(parseRunFile(JSON.parse(JSON.stringify(file))))).problems).toEqual([]);
    items += file.arms.flatMap(({ items, uncounted = [] }) => [...items, ...uncounted]).length;
  }
  expect(items).toBe(tables.items.length);
  for (const [id, stored] of tables.runs) {
    const file = await storedRunFile(store, id);
    expect(file.experiment).toEqual({ ...stored.experiment, version: 2, questionsPerDraw: null });
    for (const part of ["demonstrations", "demonstrationSets"])
      expect(new Set(file[part])).toEqual(new Set(stored[part]));
  }
  const again = parseExperiment(runs[0].experiment);
  expect(findUnfinishedRun(await store.listRuns(), again, { reuse: true, fresh: false })).toEqual(runs[0]);
  expect(findUnfinishedRun(await store.listRuns(), again, { reuse: false, fresh: false })).toBeUndefined();

  expect(await store.answers.get(tables.answers.map(([key]) => key))).toEqual(
    tables.answers.map(([, { reply }]) => reply),
  );
  expect(await store.answers.count()).toBe(tables.answers.length);
  const [{ reference }] = await store.listDatasets();
  expect(await store.getQuestions(reference.pin)).toHaveLength(6);
  expect(await store.getSpeed(tables.speeds[0][0])).toBe(tables.speeds[0][1]);
});
