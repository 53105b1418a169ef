import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Store } from "../../src/storage/store.ts";

const KEYS = [..."jihgfedcba"];
const run = (id, status = "running") => ({ id, demonstrations: [], demonstrationSets: [], status });

let store;
const left = async (keys = KEYS) => (await store.answers.get(keys)).join("");

/** Ten answers, each its own key. "j" is the oldest. */
beforeEach(async () => {
  globalThis.indexedDB = new IDBFactory();
  store = await Store.open();
  for (const [time, key] of KEYS.entries()) {
    vi.setSystemTime(time);
    await store.answers.put([[key, key]]);
  }
  for (const id of ["one", "two"]) await store.createRun(run(id), []);
});
afterEach(() => vi.useRealTimers());

test("the cache keeps everything within its limit, and evicts the oldest answers over it", async () => {
  await store.answers.trim("one", 10);
  expect(await left()).toBe("jihgfedcba");
  await store.answers.trim("one", 5);
  expect(await left()).toBe("dcba");
});

test("answers that an unfinished run needs are evicted last, and never while it runs", async () => {
  await store.answers.reserve(["one", 0, "model"], ["j", "i"]);
  await store.answers.reserve(["two", 0, "model"], ["h", "g"]);
  await store.answers.reserve(["two", 1, "model"], ["f"]);
  await store.answers.trim("one", 8);
  expect(await left()).toBe("jihgfa");
  await store.answers.trim("one", 4);
  expect(await left()).toBe("jigf");
  await store.answers.trim("one", 1);
  expect(await left()).toBe("ji");
  expect(await store.runIds()).toContain("two");
});

test("evictUnused keeps only the answers of unfinished runs, until those runs are finished or deleted", async () => {
  const own = [
    ["one", "x"],
    ["two", "y"],
  ];
  await store.answers.put(own.map((key) => [key, key[1]]));
  await store.answers.reserve(["one", 0, "model"], ["a", "b"]);
  await store.answers.reserve(["two", 0, "model"], ["b", "c"]);
  expect(await store.answers.count()).toBe(10);
  expect([await store.answers.evictUnused(), await store.answers.evictUnused()]).toEqual([true, false]);
  expect(await left([...KEYS, ...own])).toBe("cbaxy");

  await store.updateRun(run("one", "finished"), []);
  await store.answers.evictUnused();
  expect(await left([...KEYS, ...own])).toBe("cby");
  await store.deleteRun("two");
  await store.answers.evictUnused();
  expect(await left([...KEYS, ...own])).toBe("");
});
