import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { beforeEach, expect, test } from "vitest";
import { QuotaGuard } from "../../src/recovery/quota-guard.ts";
import { createRunAnswerCache } from "../../src/session/run-answer-cache.ts";
import { Store } from "../../src/storage/store.ts";
import { fakeModel, planOf, runOf } from "../support/runs.ts";

let store;
beforeEach(async () => {
  globalThis.indexedDB = new IDBFactory();
  store = await Store.open();
});

const answersOf = (run, scope) =>
  createRunAnswerCache(store.answers, new QuotaGuard(), { run, model: "practice", scope });
const found = async (answers, keys) => (await answers.getAnswers([...keys])).join("");

test("a run's own answers, and those of a GPU that failed its self-check, serve nobody else", async () => {
  for (const scope of ["shared", "own", "unreliable"]) await answersOf("one", scope).putAnswers([[scope[0], scope[0]]]);
  const seen = (run) =>
    Promise.all(["shared", "own", "unreliable"].map((scope) => found(answersOf(run, scope), "sou")));
  expect(await seen("one")).toEqual(["s", "o", "u"]);
  expect(await seen("two")).toEqual(["s", "", ""]);
});

test("a timed run that is cut off computes only the rest, equal calls too, and keeps the times that it had", async () => {
  const plan = () => planOf({ methods: ["standard", "eot"], shots: 0, limit: 3, timed: true });
  const stopping = new AbortController();
  const first = await runOf(plan(), fakeModel(), {
    journal: answersOf("one", "own"),
    signal: stopping.signal,
    afterWave: async () => stopping.abort(),
  });
  const model = fakeModel();
  const resumed = await runOf(plan(), model, { journal: answersOf("one", "own") });

  // Standard's three calls were made. EoT makes three for each question, the first of them equal to Standard's.
  expect(model.waves.flat()).toHaveLength(9);
  expect(resumed.arms[0].items).toEqual(first.arms[0].uncounted);
  expect(resumed.cost).toMatchObject({ calls: 12, passes: 12, computedTokens: resumed.cost.promptTokens });
});
