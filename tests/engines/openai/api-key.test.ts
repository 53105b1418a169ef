import { expect, test } from "vitest";
import { createForwarding } from "../../../src/cli/endpoints/forward-requests.ts";
import { applyFlags } from "../../../src/cli/flags/experiment-flags.ts";
import { maskKeyInError } from "../../../src/engines/servers/api-key.ts";
import { parseExperiment } from "../../../src/experiment/schema.ts";
import { failingOnce, FAULTS, refusal, mockServer } from "../../support/mock-server.ts";
import { connectTo } from "../../support/served-runs.ts";

const KEY = "sk-Zq7/wX9+mK2vLp4Rt8";
const WITH_KEY = { access: { key: KEY } };
const messageOf = (attempt) =>
  Promise.resolve()
    .then(attempt)
    .then(
      () => expect.unreachable(),
      ({ message }) => message,
    );
const served = (endpoint) => ({ models: [{ name: "big", endpoint }] });

test("a key is sent with every request, and is in nothing that comes back", async () => {
  const quoting = (response, reply) => {
    reply.choices[0].message.content = `The answer is A, ${KEY}`;
    response.end(JSON.stringify(reply));
  };
  const server = await mockServer({ key: KEY, fault: failingOnce([FAULTS.broken, quoting]) });
  const { run, told, report } = await connectTo(server, { methods: [{ name: "standard", reading: "text" }] }, WITH_KEY);
  const written = JSON.stringify([await run(), told, report]);
  expect(written).toContain("Failed for Bearer [key]");
  expect(written).toContain("The answer is A, [key]");
  expect(written).not.toContain("mK2vLp4");

  const wrong = await messageOf(() => connectTo(server, {}, { access: { key: `${KEY}x` } }));
  expect(wrong).toMatch(/HTTP status 401\).*WINNOW_API_KEY/);
  expect(await messageOf(() => connectTo(server, {}, { access: { key: `${KEY}\nx` } }))).toMatch(
    /^The API key has a space/,
  );
});

test("a key that an error quotes in part, or escaped, is hidden", () => {
  expect(maskKeyInError(`Bad ${KEY.slice(0, 10)}… and ${encodeURIComponent(KEY)}.`, KEY)).toBe(
    "Bad [key]… and sk-Zq7%2FwX9%2B[key].",
  );
  expect(maskKeyInError("No abc here.", "abc")).toBe("No [key] here.");
});

test("a redirect is not followed", async () => {
  const other = await mockServer();
  const server = await mockServer({ fault: () => refusal(307, "", { Location: `${other.url}/chat/completions` }) });
  await expect(connectTo(server, {}, WITH_KEY)).rejects.toThrow("follows no redirect");
  expect(other.requests).toEqual([]);
});

test("an endpoint that the user has not allowed is not contacted", async () => {
  const [named, allowed] = [await mockServer(), await mockServer()];
  await expect(connectTo(named, {}, { access: { endpoint: allowed.url, key: KEY } })).rejects.toThrow(
    "not been allowed",
  );
  expect([...named.requests, ...allowed.requests]).toEqual([]);
});

test("the command gives the key only to the endpoint that was typed, and forwards nowhere else", async () => {
  const [typed, filed, unnamed] = [await mockServer(), await mockServer(), await mockServer()];
  const models = [typed, filed].map(({ url }, index) => ({ name: `m${index}`, endpoint: url }));
  const notes = [];
  const { forward, access } = createForwarding(
    models,
    { endpoint: typed.url },
    { key: KEY, tell: (note) => notes.push(note) },
  );
  for (const { url } of [typed, filed]) await forward(url, "models");
  expect([typed, filed].map(({ requests }) => requests[0].headers.authorization)).toEqual([`Bearer ${KEY}`, undefined]);
  expect(notes).toEqual([expect.stringContaining(`${filed.url}, without WINNOW_API_KEY`)]);
  expect(JSON.stringify(access)).not.toContain(KEY);

  await expect(forward(unnamed.url, "models")).rejects.toThrow("Only the experiment's");
  await expect(forward(typed.url, "../admin")).rejects.toThrow("Only the experiment's");
  expect(() => createForwarding(models, { concurrency: 0 })).toThrow("concurrency must be at least 1");
});

test.each([
  "http://me:hunter2@localhost/v1",
  "http://localhost/v1?key=hunter2",
  "http://localhost/#hunter2",
  "hunter2",
])("%s is refused without being repeated", async (endpoint) => {
  for (const attempt of [() => parseExperiment(served(endpoint)), () => applyFlags({}, { endpoint, model: ["big"] })]) {
    const message = await messageOf(attempt);
    expect(message).toMatch(/endpoint (cannot hold|must be)/);
    expect(message).not.toContain("hunter2");
  }
});

test.each(["http://LOCALHOST:80", "http://localhost/v1/", " http://localhost/v1/chat/completions"])(
  "%s has one spelling",
  (typed) => {
    expect(parseExperiment(served(typed)).models[0].endpoint).toBe("http://localhost/v1");
  },
);

test("--endpoint serves --model, or takes the place of a file's endpoint", () => {
  const [here, there] = ["http://localhost:1/v1", "http://localhost:2/v1"];
  expect(applyFlags({}, { endpoint: here, model: ["org/big"] })).toMatchObject({
    models: [{ name: "org/big", endpoint: here }],
    datasets: [{ name: "sample" }],
  });
  const file = { models: ["practice", { name: "big", endpoint: there }] };
  expect(applyFlags(file, { endpoint: here }).models.map(({ endpoint }) => endpoint)).toEqual([undefined, here]);
  expect(() => applyFlags({}, { endpoint: here })).toThrow("--endpoint needs --model");
});
