// Tests hosts that misbehave, with a fake Cache API. A journey tests the real service worker.
import { createHash } from "node:crypto";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { OfflineCache } from "../../src/site/offline-cache.ts";
import { releaseName } from "../../src/site/release.ts";
import { host } from "../support/hosts.ts";

let hosted;
let stored;
let locks;
const site = await host((path, response) => {
  const file = hosted[path.replace("/winnow/", "") || "index.html"] ?? 404;
  if (typeof file === "string") response.end(file);
  else if (typeof file === "number") response.writeHead(file).end();
});
const BASE = `${site.origin}/winnow/`;

beforeEach(() => {
  [stored, locks, site.isDown] = [new Map(), [], false];
  vi.stubGlobal("navigator", { locks: { query: async () => ({ held: locks.map((name) => ({ name })) }) } });
  vi.stubGlobal("caches", {
    keys: async () => [...stored.keys()],
    delete: async (name) => stored.delete(name),
    match: async (url, { cacheName }) => stored.get(cacheName)?.get(url)?.clone(),
    async open(name) {
      const files = stored.set(name, stored.get(name) ?? new Map()).get(name);
      return {
        keys: async () => [...files.keys()].map((url) => ({ url })),
        put: async (url, file) => files.set(url, file),
      };
    },
  });
});
afterEach(() => void vi.useRealTimers());

function deploy(id) {
  hosted = { [`assets/${id}.js`]: "script", "index.html": `page ${id}`, model: `model ${id}`, set: "unchanged" };
  site.asked.length = 0;
  const hash = (text) => `sha256-${createHash("sha256").update(text).digest("base64")}`;
  return new OfflineCache(
    { id, files: Object.fromEntries(Object.entries(hosted).map(([path, text]) => [path, hash(text)])) },
    BASE,
  );
}

async function cached(id) {
  const cache = deploy(id);
  await cache.precache();
  return cache;
}

/** Scripts cannot make a navigation's request, so this overrides the mode of an ordinary request. */
const respond = (cache, path, overrides = {}) =>
  cache.respond(Object.defineProperties(new Request(new URL(path, BASE)), Object.getOwnPropertyDescriptors(overrides)));
const read = async (...given) => (await respond(...given)).text();
const VISIT = { mode: "navigate" };

test("a release is not taken from a host that is midway through a deployment, and is later completed", async () => {
  const cache = deploy("one");
  hosted["index.html"] = "page two";
  await expect(cache.precache()).rejects.toThrow("index.html");
  Object.assign(hosted, { "index.html": "page one, and the host's own markup", model: "model two" });
  await expect(cache.precache()).rejects.toThrow();

  await deploy("one").precache();
  expect(site.asked).toEqual(["/winnow/model", "/winnow/set"]);
});

test("an update fetches only what has changed", async () => {
  await cached("one");
  await cached("two");
  expect(site.asked).toEqual(["/winnow/assets/two.js", "/winnow/index.html", "/winnow/model"]);
});

test("a visit gets the host's page, or the cached page if the host fails or times out", async () => {
  const cache = await cached("one");
  deploy("two");
  expect(await read(cache, "?from=mail#run", VISIT)).toBe("page two");
  hosted["index.html"] = 503;
  expect(await read(cache, "", VISIT)).toBe("page one");

  hosted["index.html"] = {};
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  const waiting = read(cache, "index.html", VISIT);
  vi.advanceTimersByTime(3000);
  expect(await waiting).toBe("page one");
});

test("a worker gets its own release's model, even before that release is cached", async () => {
  await cached("one");
  const cache = await cached("two");
  deploy("three");
  for (const id of ["one", "two", "three"]) {
    expect(await read(cache, "model", { referrer: `${BASE}assets/${id}.js` })).toBe(`model ${id}`);
  }
});

test("a request outside the release is left to the browser", () => {
  const cache = deploy("one");
  const others = [
    ["driver.html", VISIT],
    ["blog/", VISIT],
    ["relay?url=model"],
    ["models/mine/config.json"],
    ["../other/model"],
    ["http://localhost:1/winnow/model"],
    ["model", { method: "POST" }],
  ];
  for (const request of others) expect(respond(cache, ...request)).toBeNull();
});

test("pruning keeps open releases, models and the origin's other sites", async () => {
  const spared = ["webllm/model", releaseName(`${BASE}preview/`, "one")];
  for (const name of spared) await caches.open(name);
  await cached("one");
  await cached("two");
  locks = [releaseName(BASE, "one")];
  await (await cached("three")).prune();
  expect([...stored.keys()]).toEqual([...spared, releaseName(BASE, "one"), releaseName(BASE, "three")]);
});
