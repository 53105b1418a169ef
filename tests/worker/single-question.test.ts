import "fake-indexeddb/auto";
import { expect, test, vi } from "vitest";
import { ENGINES } from "../../src/engines/registry.ts";
import { Store } from "../../src/storage/store.ts";
import { run } from "../../src/worker/service/run-and-estimate.ts";
import { mockServer } from "../support/mock-server.ts";
import { questions } from "../support/runs.ts";

vi.stubGlobal("navigator", { userAgent: "test" });

test("a single question goes to a server only if the user has allowed it, and stores no run", async () => {
  const [server, store] = [await mockServer(), await Store.open()];
  const experiment = { models: [{ name: "big", endpoint: server.url }], methods: ["standard"] };
  const ask = (access) =>
    run({ engines: ENGINES, store, site: {} }, experiment, { singleQuestion: questions(1)[0], access }, () => {});

  await expect(ask([])).rejects.toThrow("has not been allowed");
  expect(server.requests).toEqual([]);
  expect(await ask([{ endpoint: server.url }])).toMatchObject({ status: "finished", progress: { done: 1 } });
  expect(await store.listRuns()).toEqual([]);
});
