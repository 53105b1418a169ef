import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { download, downloadStream } from "../../src/io/download.ts";

/** Answers each request with the next of `replies`. */
async function serve(...replies) {
  const requests = [];
  const server = createServer((request, response) => replies[requests.push(request.url) - 1](response, request));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}/`;
  return { requests, url: `${base}file`, site: { base, relay: null } };
}

const ok = (response) => response.end("whole");
const status =
  (code, body = "") =>
  (response) =>
    response.writeHead(code).end(body);
const cutOff = (response) => response.writeHead(200, { "Content-Length": 5 }).write("wh", () => response.destroy());

test("retries after a busy server and a cut transfer", async () => {
  hurry();
  const { url, site } = await serve(status(503), cutOff, ok);
  expect(await (await download(url, { site })).text()).toBe("whole");
});

/** Skips the waits between attempts. Returns a function that ends the minute allowed to a silent host. */
function hurry() {
  const real = setTimeout;
  let endMinute;
  vi.stubGlobal("setTimeout", (then, delay, ...rest) => {
    if (delay === 60_000) endMinute = then;
    return real(then, [500, 1000, 2000, 4000, 8000].includes(delay) ? 0 : delay, ...rest);
  });
  onTestFinished(() => vi.unstubAllGlobals());
  return () => endMinute();
}

/** Sends `count` more bytes of `text` from where it is asked to, and then breaks off unless that was the end. */
const more =
  (text, count) =>
  (response, { headers }) => {
    const from = Number(/\d+/.exec(headers.range ?? "0")[0]);
    response.writeHead(from > 0 ? 206 : 200, { "Content-Length": text.length - from, ETag: `"${text}"` });
    if (from + count >= text.length) response.end(text.slice(from));
    else response.write(text.slice(from, from + count), () => response.socket.end());
  };

test("resumes from where a transfer broke off, while it makes progress", async () => {
  hurry();
  const { url, site } = await serve(...Array(10).fill(more("0123456789", 1)));
  expect(await (await download(url, { site })).text()).toBe("0123456789");
});

test("a stream resumes from any offset, whether or not the host honours a range", async () => {
  hurry();
  const ignoring = (count) => (response) => more("0123456789", count)(response, { headers: {} });
  const { url, site } = await serve(
    more("0123456789", 2),
    status(503),
    ignoring(7),
    ignoring(3),
    more("0123456789", 9),
  );
  let text = "";
  for await (const chunk of downloadStream(url, { site }, 3)) text += Buffer.from(chunk);
  expect(text).toBe("3456789");
});

test("never joins parts of two versions of a file", async () => {
  hurry();
  const { url, site } = await serve(more("older", 2), more("NEWER", 5), more("NEWER", 5));
  expect(await (await download(url, { site })).text()).toBe("NEWER");
});

test("gives up on a transfer that always breaks at one place", async () => {
  hurry();
  const { url, site, requests } = await serve(
    ...Array(9)
      .fill(more("whole", 2))
      .map((reply) => (response) => reply(response, { headers: {} })),
  );
  await expect(download(url, { site })).rejects.toThrow(/the transfer kept breaking off/);
  expect(requests).toHaveLength(6);
});

test("retries when a host falls silent", async () => {
  const endMinute = hurry();
  const { url, site } = await serve((response) => response.writeHead(200).write("wh"), ok);
  const onProgress = (bytes) => bytes === 2 && endMinute();
  expect(await (await download(url, { site, onProgress })).text()).toBe("whole");
});

test("does not retry for a file that is not there", async () => {
  const { url, site, requests } = await serve(status(404), ok);
  await expect(download(url, { site })).rejects.toMatchObject({
    status: 404,
    message: `Could not download ${url}: HTTP status 404. Check the connection and any proxy, then try again.`,
  });
  expect(requests).toHaveLength(1);
});

test("never returns a file that fails its check", async () => {
  hurry();
  const { url, site } = await serve(ok, ok, ok);
  await expect(
    download(url, { site, check: () => Promise.reject(new Error("its checksum is wrong")) }),
  ).rejects.toThrow(/checksum/);
});

test("sends other hosts' files, and not the page's own, through the relay", async () => {
  const { url, site, requests } = await serve(ok, ok);
  const relayed = { site: { ...site, relay: `${site.base}relay` } };
  await download("https://example.invalid/a?b", relayed);
  await download(url, relayed);
  expect(requests).toEqual(["/relay?url=https%3A%2F%2Fexample.invalid%2Fa%3Fb", "/file"]);
});
