// The built page behind a server that can break its downloads, and that sees and steers what its workers do.
import { once } from "node:events";
import { readFileSync, readlinkSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { basename, join } from "node:path";
import { chromium } from "playwright-core";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { startServer } from "../../src/cli/server/server.ts";

/** Runs in each worker. It waits for the server's reply to every event, so a kill can fall exactly there. */
function spy(address) {
  const tell = (event) => {
    const request = new XMLHttpRequest();
    request.open("POST", address, false);
    request.send(JSON.stringify(event));
    return request.responseText;
  };
  const around = ({ prototype }, name, wrapper) => {
    const original = prototype[name];
    prototype[name] = function (...given) {
      return wrapper(() => original.apply(this, given), this, ...given);
    };
  };
  let device;
  let hangs = false;
  let isLostAtNextSubmission = false;
  let reportsLate = false;
  const never = new Promise(() => undefined);
  around(GPUAdapter, "requestDevice", async (go) => ((device = await go()), tell({ kind: "device" }), device));
  // As in Safari.
  around(GPUDevice, "addEventListener", (go, _, type) => type === "uncapturederror" || go());
  around(GPUDevice, "popErrorScope", (go) => (reportsLate ? never : go()));
  around(GPUQueue, "submit", (go) => (isLostAtNextSubmission ? device.destroy() : go()));
  around(GPUBuffer, "mapAsync", (go) => (hangs ? never : go()));
  around(GPUBuffer, "getMappedRange", (go) => {
    const [bytes, order] = [go(), tell({ kind: "logits" })];
    if (order === "hang") hangs = true;
    // The logits still look sound.
    if (order.startsWith("garble")) new Float32Array(bytes).reverse();
    if (order === "garble, then lose the device") isLostAtNextSubmission = true;
    if (order.startsWith("garble with an error")) device.createBuffer({ size: 4, usage: 0 });
    if (order === "garble with an error that is not reported yet") reportsLate = true;
    return bytes;
  });
  around(IDBObjectStore, "put", (go, _, value, key) => (value?.reply && tell({ kind: "answer", key }), go()));
}

export const practiceFile = (url) =>
  readFileSync(`public/models/practice/${url.endsWith(".wasm") ? "library.wasm" : basename(url)}`);

/**
 * Every official model has the practice model's files. `site.onEvent` may give the worker an order, and `site.onRequest`
 * may answer a request itself, by returning true.
 */
export async function faultySite() {
  const site = { port: 0, relayed: [], onEvent: null, onRequest: null, close: null };
  const fetch = async (url) => (site.relayed.push(basename(url)), new Response(practiceFile(url)));
  const behind = await startServer({ page: "dist/page", port: 0, fetch });

  const server = createServer(async (request, response) => {
    const { url, method, headers } = request;
    if (url === "/spy") {
      const body = await request.toArray().catch(() => null);
      return response.end(body && (await site.onEvent?.(JSON.parse(Buffer.concat(body).toString()))));
    }
    if (await site.onRequest?.(request, response)) return;
    const options = {
      host: "127.0.0.1",
      port: behind.port,
      path: url,
      method,
      headers: { ...headers, host: "localhost" },
    };
    forward(options, (reply) => {
      response.writeHead(reply.statusCode, { "Content-Type": reply.headers["content-type"] });
      if (/\/evaluator-[\w-]+\.js$/.test(url)) response.write(`(${spy})(new URL("/spy", import.meta.url));\n`);
      reply.pipe(response);
    })
      .on("error", () => response.destroy())
      .end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.port = server.address().port;
  site.close = () => (server.close().closeAllConnections(), behind.close());
  return site;
}

/** On a profile that outlives it. Each name under localhost has storage of its own. */
export async function launchOn(profile) {
  const browser = await chromium.launchPersistentContext(profile, {
    executablePath: await findOrInstallBrowser(),
    args: [
      "--enable-unsafe-webgpu",
      "--use-webgpu-adapter=swiftshader",
      "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND",
    ],
    // So that every request reaches the server.
    serviceWorkers: "block",
  });
  browser.setDefaultTimeout(120_000);
  await browser.addInitScript(() => {
    window.workers = [];
    window.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        window.workers.push(this);
      }
    };
  });
  return browser;
}

/** Kills the browser that holds the profile, as a power cut would. */
export function killBrowserOf(profile) {
  process.kill(Number(readlinkSync(join(profile, "SingletonLock")).split("-").at(-1)), "SIGKILL");
}

/** One table of the page's database, as [key, value]. */
export function tableOf(page, name) {
  return page.evaluate(async (name) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const db = await done(indexedDB.open("winnow"));
    const table = db.transaction(name).objectStore(name);
    const [keys, values] = await Promise.all([done(table.getAllKeys()), done(table.getAll())]);
    db.close();
    return keys.map((key, index) => [key, values[index]]);
  }, name);
}
