import { expect, test } from "vitest";
import { verifyRun } from "../../../src/results/verify/verify-run.ts";
import { refusal, mockServer } from "../../support/mock-server.ts";
import { questions } from "../../support/runs.ts";
import { connectTo, itemsOf } from "../../support/served-runs.ts";

const CHAT = { layout: "chat" };
const CLOSED = { top: 0, silent: true, prefill: "never", strict: true, plain: false };
const reportOf = async (habits, given = CHAT) => (await connectTo(await mockServer(habits), given)).report;

test.each([
  [
    "takes vLLM's flags",
    {},
    { prefill: "continue-final-message", repeatsPrefill: false, cloze: true, chat: { asked: 20, listed: 2 } },
  ],
  [
    "repeats the prefill and ignores echo",
    { prefill: "always", echo: false, strict: true },
    { prefill: "last-message", repeatsPrefill: true, cloze: false },
  ],
  ["wants the message marked", { prefill: "prefix" }, { prefill: "prefix" }],
  ["ignores the flags in silence", { prefill: "never" }, { prefill: null }],
  ["ignores them, and counts no tokens", { prefill: "never", usage: false }, { prefill: null, countsTokens: false }],
  ["takes them, and counts no tokens", { usage: false }, { prefill: "continue-final-message", cloze: false }],
  ["refuses a system message", { system: "refused" }, { systemRole: false }],
  ["drops a system message in silence", { system: "dropped" }, { systemRole: false }],
  ["has no plain completions", { plain: false }, { plain: null, systemRole: true }],
])("a server that %s is detected", async (_, habits, expected) => {
  expect(await reportOf(habits)).toMatchObject(expected);
});

test("a cap on the top list is found whether or not the server reports it", async () => {
  const others = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`word${index}`, 0.1]));
  expect((await reportOf({ top: 5, others })).chat).toMatchObject({ asked: 5, listed: 5 });
  expect((await reportOf({ top: 5, others, silent: true })).chat).toMatchObject({ asked: 100, listed: 5 });
});

test("what a server cannot do is refused before any question, with a workaround", async () => {
  const server = await mockServer(CLOSED);
  await expect(connectTo(server)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(/--layout chat.*no log-probabilities.*--reading text.*eot-prompt/s),
  });
  await expect(connectTo(server, { layout: "plain" })).rejects.toThrow("no plain completions");
  await expect(connectTo(server, { methods: [{ name: "standard", reading: "cloze" }] })).rejects.toThrow("cloze");
  await expect(connectTo(server, {}, { servedAs: "bog" })).rejects.toThrow('no model "bog". Did you mean "big"?');
  expect(server.questions()).toEqual([]);
});

test("the suggested workaround works on a server with no log-probabilities and no prefill", async () => {
  const server = await mockServer(CLOSED);
  const methods = ["standard", "eot-prompt", "sede", "debias"].map((name) => ({ name, reading: "text" }));
  const { run, notes } = await connectTo(server, { ...CHAT, methods });
  const file = await run();
  expect(file.arms.map(({ accuracy }) => accuracy)).toEqual([1, 1, 1, 1]);
  expect((await verifyRun(file)).problems).toEqual([]);
  expect(notes).toContainEqual(expect.stringContaining("cues of its reasoning are in user turns"));
  const afterReasoning = server.questions().find(({ text }) => text.includes("Given all of the above")).body.messages;
  expect(afterReasoning.slice(-2)).toEqual([
    { role: "assistant", content: expect.stringMatching(/^ The answer is [A-D]\.$/) },
    { role: "user", content: "Given all of the above, the answer of the question is:" },
  ]);
});

test("a repeated prefill is no part of a chain of thought, and the instruction survives without a system role", async () => {
  const server = await mockServer({ prefill: "always", system: "dropped" });
  const file = await (await connectTo(server, { methods: [{ name: "standard", reading: "zero-shot-cot" }] })).run();
  expect(itemsOf(file).map(({ steps }) => steps[0].text)).toEqual(
    itemsOf(file).map(({ gold }) => ` The answer is ${"ABCD"[gold]}.`),
  );
  expect(server.questions()[0].body.messages[0]).toEqual({
    role: "user",
    content: expect.stringMatching(/^The following are multiple choice.*\n\nQuestion:/),
  });
  expect((await verifyRun(file)).problems).toEqual([]);
});

test("cloze sums the tokens of each option, and no others", async () => {
  const scored = [{ id: "q", stem: "Which?", options: ["red fox", "cat"], gold: 1, subject: null }];
  const methods = [{ name: "standard", reading: "cloze", normalise: "none" }];
  const { run } = await connectTo(
    await mockServer(),
    { methods, shots: 0 },
    { data: { scored, training: questions(3) } },
  );
  const [{ steps, answer }] = itemsOf(await run());
  expect(steps[0]).toMatchObject({ logProbabilities: [-8, -4], optionTokens: [2, 1] });
  expect(answer).toBe(1);
});

test("a prompt that is too long, silently truncated or filtered ends its own item, and the run continues", async () => {
  const faults = {
    q0: refusal(400, "request (5001 tokens) exceeds the available context size (4096 tokens)"),
    q1: (response, reply) => response.end(JSON.stringify({ ...reply, usage: { prompt_tokens: 10 } })),
    q2: refusal(400, "The prompt triggered the content management policy."),
  };
  const server = await mockServer({ fault: ({ text }) => faults[text.match(/Stem of (q\d)/)?.[1]] });
  const file = await (await connectTo(server, { methods: ["standard"] }, { data: { scored: questions(4) } })).run();
  expect(Object.fromEntries(itemsOf(file).map(({ id, outcome }) => [id, outcome]))).toEqual({
    q0: "too-long",
    q1: "too-long",
    q2: "failed",
    q3: "answered",
  });
});

test("a model that is not the pinned one is refused", async () => {
  const server = await mockServer();
  const { pin } = (await connectTo(server)).plan.experiment.models[0];
  server.habits.model = "bigger";
  await expect(connectTo(server, {}, { servedAs: "bigger", pin })).rejects.toThrow("has changed");
});
