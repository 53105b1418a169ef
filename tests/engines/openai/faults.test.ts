import { expect, test } from "vitest";
import { z } from "zod";
import { Client } from "../../../src/engines/openai/client.ts";
import { parseRetryAfter } from "../../../src/engines/servers/retry-after.ts";
import { verifyRun } from "../../../src/results/verify/verify-run.ts";
import { failingOnce, FAULTS, refusal, mockServer } from "../../support/mock-server.ts";
import { distanceBetween } from "../../support/reference.ts";
import { fakeModel, memoryCache, planOf, runOf } from "../../support/runs.ts";
import { connectTo, itemsOf } from "../../support/served-runs.ts";

const STANDARD = { methods: ["standard"] };
const weigh = (text, position) => (text.startsWith("right") ? 3 : 2) + position / 2.5;
const endings = (run) => itemsOf(run).map(({ id, answer, outcome, flags }) => ({ id, answer, outcome, flags }));

async function expectAsWithNoServer(file) {
  const expected = await runOf(planOf({ shots: 1, limit: 4 }), fakeModel({ weigh }));
  expect(endings(file)).toEqual(endings(expected));
  expect(distanceBetween(file, expected)).toBeLessThan(1e-12);
  expect((await verifyRun(JSON.parse(JSON.stringify(file)))).problems).toEqual([]);
}

test("when every request fails once, in every way, the four methods lose nothing", async () => {
  const { hang, ...quick } = FAULTS;
  const [hangOnce, others] = [failingOnce([hang], 1), failingOnce(Object.values(quick))];
  const server = await mockServer({ weigh, fault: (request) => hangOnce(request) ?? others(request) });
  const { run, told } = await connectTo(server, {}, { access: { timeout: 0.5 } });
  await expectAsWithNoServer(await run());
  for (const reason of ["429", "500", "no reply within", "cut short", "is not JSON", "lacks what was asked"]) {
    expect(told.join("\n")).toContain(reason);
  }
});

test("a server that stays broken ends the run, and resuming asks only for what is left", async () => {
  const [server, cache] = [await mockServer({ weigh }), memoryCache()];
  const answered = new Set();
  server.habits.fault = ({ text, isQuestion }) =>
    answered.size < 10 ? void (isQuestion && answered.add(text)) : FAULTS.broken;
  const { run, waits } = await connectTo(server, {}, { cache, access: { concurrency: 1 } });
  await expect(run()).rejects.toThrow(/HTTP status 500.*Go on with the run/);
  expect(waits).toHaveLength(7);
  for (const [index, least] of [0.5, 1, 2, 4, 8, 16, 30].entries()) {
    expect(waits[index]).toBeGreaterThanOrEqual(least);
    expect(waits[index]).toBeLessThanOrEqual(1.25 * least);
  }

  server.habits.fault = () => undefined;
  server.requests.length = 0;
  await expectAsWithNoServer(await (await connectTo(server, {}, { cache })).run());
  expect(server.questions().filter(({ text }) => answered.has(text))).toEqual([]);
});

test.each([
  [{ "Retry-After": "7" }, 7],
  [{ "Retry-After": "Sun, 06 Nov 1994 08:49:37 GMT", Date: "Sun, 06 Nov 1994 08:49:07 GMT" }, 30],
  [{ "Retry-After": "Sunday, 06-Nov-94 08:49:37 GMT" }, 37],
  [{ "Retry-After": "Sun Nov  6 08:49:37 1994" }, 37],
  [{ "Retry-After": "Sat, 05 Nov 1994 08:49:37 GMT" }, 0],
  [{ "Retry-After": "-5" }, undefined],
  [{ "Retry-After": "soon" }, undefined],
  [{}, undefined],
])("%j asks for a wait of %s s", (headers, seconds) => {
  expect(parseRetryAfter(new Headers(headers), Date.UTC(1994, 10, 6, 8, 49))).toBe(seconds);
});

test("Retry-After is waited out, unless it is for hours", async () => {
  const server = await mockServer({ fault: failingOnce([refusal(503, "Busy.", { "Retry-After": "42" })], 1) });
  const { run, waits } = await connectTo(server, STANDARD);
  await run();
  expect(waits).toEqual([42]);
  server.habits.fault = failingOnce([refusal(429, "Tomorrow.", { "Retry-After": "7200" })]);
  await expect((await connectTo(server, STANDARD)).run()).rejects.toThrow("a wait of 2.0 h");
});

test("a rate limit holds back the other requests too", async () => {
  const sent = [];
  let wake;
  const send = async (operation) => (sent.push(operation) === 1 ? { status: 429, reason: "" } : { json: 1 });
  const client = new Client("http://localhost/v1", send, { sleep: () => new Promise((resolve) => (wake = resolve)) });
  const tick = () => new Promise((resolve) => setImmediate(resolve));
  const first = client.call({ operation: "models", reply: z.number() });
  await tick();
  const second = client.call({ operation: "completions", reply: z.number() });
  await tick();
  expect(sent).toEqual(["models"]);
  wake();
  expect(await Promise.all([first, second])).toEqual([1, 1]);
});

test("requests go in prefix order, and no more at once than allowed", async () => {
  const server = await mockServer();
  await (await connectTo(server, { ...STANDARD, shots: [2, 0, 1] }, { access: { concurrency: 1 } })).run();
  const sent = server.questions().map(({ body }) => JSON.stringify(body.messages));
  expect(sent).toHaveLength(12);
  expect(sent).toEqual(sent.toSorted());
  expect(server.load.most).toBe(1);

  // Replies are held until three requests are there.
  const held = [];
  server.habits.fault = ({ isQuestion }) =>
    isQuestion &&
    ((response, reply) => {
      if (held.push(() => response.end(JSON.stringify(reply))) === 3)
        setTimeout(() => held.splice(0).forEach((end) => end()), 10);
    });
  await (await connectTo(server, { ...STANDARD, limit: 6 }, { access: { concurrency: 3 } })).run();
  expect(server.load.most).toBe(3);
});

test("an outage while probing is not taken for something that the server cannot do", async () => {
  const server = await mockServer({ fault: ({ text }) => text.includes("Be brief") && FAULTS.dropped });
  await expect(connectTo(server)).rejects.toThrow("that the server is up");
});

test.each([
  ["4 replies of status 500", 4, FAULTS.broken],
  ["10 replies of status 500", 10, FAULTS.broken],
  ["a proxy's 404", 2, refusal(404, "The tunnel is offline.")],
  ["4 dropped connections", 4, FAULTS.dropped],
  [
    "2 replies with no log-probabilities",
    2,
    (...given) => (given[1].choices ? FAULTS.noLogprobs(...given) : FAULTS.broken(...given)),
  ],
])("%s, at any point of the probe, change nothing that a run would ask", async (_, length, fault) => {
  const server = await mockServer();
  const findings = async () => {
    const { report, plan } = await connectTo(server, { layout: "chat" });
    return { report, pin: plan.experiment.models[0].pin };
  };
  let count = 0;
  server.habits.fault = () => void count++;
  const healthy = await findings();
  expect(healthy.report).toMatchObject({ systemRole: true, prefill: "continue-final-message", chat: { asked: 20 } });

  for (let start = 0, total = count; start < total; start++) {
    count = 0;
    server.habits.fault = () => ++count > start && count <= start + length && fault;
    // Any other outage may end the run before it begins.
    const mayFail = fault !== FAULTS.broken || length > 4;
    const found = await findings().catch((error) => (mayFail && error.name === "EndpointError" ? healthy : error));
    expect(found, `from request ${start}`).toEqual(healthy);
  }
});

test("a server that always answers a system message with a 500 has no system role", async () => {
  const server = await mockServer({ fault: ({ body }) => body.messages?.[0].role === "system" && FAULTS.broken });
  expect((await connectTo(server)).report).toMatchObject({ systemRole: false, prefill: "continue-final-message" });
});

test("a cache that other requests have filled makes no prompt too long", async () => {
  const server = await mockServer({ fault: failingOnce([refusal(500, "Context size has been exceeded.")]) });
  expect((await (await connectTo(server, STANDARD)).run()).arms[0].outcomes).toEqual({ answered: 4 });
});

test("stopping does not wait for a server that hangs", async () => {
  const stopping = new AbortController();
  const server = await mockServer({ fault: ({ isQuestion }) => isQuestion && (() => stopping.abort()) });
  const { plan, model } = await connectTo(server, STANDARD);
  expect((await runOf(plan, model, { signal: stopping.signal })).status).toBe("stopped");
});

test("a server that changes its model during a run ends it", async () => {
  const fault = failingOnce([(response, reply) => response.end(JSON.stringify({ ...reply, model: "small" }))]);
  await expect((await connectTo(await mockServer({ fault }), STANDARD)).run()).rejects.toThrow("now answers as small");
});
