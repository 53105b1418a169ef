// With default settings the command loses no result, and sends or prints nothing that it should not.
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { runnerIn, winnow } from "../support/command.ts";
import { parseJsonLines, toJsonLines } from "../support/json-lines.ts";
import { sharedRun, textInside } from "../support/links.ts";
import { refusal, mockServer } from "../support/mock-server.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const command = runnerIn(scratch);
const content = toJsonLines(questions(6));
const dataset = scratch("private.jsonl", content);
const SMALL = ["--dataset", dataset, "--methods", "standard", "--shots", "0"];
const on = ({ url }) => ["--endpoint", url, "--model", "big", "--concurrency", "1", ...SMALL];
const runFile = (name, run) =>
  scratch(name, JSON.stringify({ ...run, environment: { ...run.environment, models: [] } }));
const read = (path) => readFileSync(path, "utf8");

test("a run that fails goes beside the finished file at --out, which is replaced once it finishes", async () => {
  const server = await mockServer();
  const { out } = await command(on(server));
  const finished = read(out);

  server.requests.length = 0;
  server.habits.fault = () => server.questions().length > 3 && refusal(402, "No credit.");
  const second = [...on(server), "--instruction", "Choose.", "--out", out];
  const { code, stderr } = await command(second);
  expect([code, read(out)]).toEqual([1, finished]);
  const beside = /goes to (\S+\.json)/.exec(stderr)[1];
  expect(JSON.parse(read(beside))).toMatchObject({ status: "failed", cost: { calls: 3 } });

  await winnow(["export", beside, "--format", "run", "--out", out]);
  expect(read(out)).toBe(finished);
  expect(readdirSync(scratch("")).filter((name) => name.includes("unfinished"))).toHaveLength(1);

  server.habits.fault = () => undefined;
  await command(second);
  expect(JSON.parse(read(out))).toMatchObject({ status: "finished", experiment: { instruction: "Choose." } });
});

test("a run whose file cannot be written is saved from the profile, with no new request", async () => {
  const out = scratch("blocked.json");
  const server = await mockServer({ fault: () => void mkdirSync(out, { recursive: true }) });
  const { code, stderr } = await command([...on(server), "--out", out]);
  expect(code).toBe(1);
  const advised = /"winnow (export .*)" saves it/.exec(stderr)[1].split(" ");
  expect((await winnow(advised.map((word) => (word === "FILE" ? scratch("saved.json") : word)))).code).toBe(0);
  expect(JSON.parse(read(scratch("saved.json")))).toMatchObject({ status: "finished", cost: { calls: 6 } });
  expect(server.questions()).toHaveLength(6);

  const unknown = await winnow(advised.with(1, crypto.randomUUID()));
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining("not stored") });
});

test("no output replaces the question file that a run was made from", async () => {
  const { run } = await sharedRun({ source: "quiz.jsonl" });
  const [file, quiz] = [runFile("quiz-run.json", run), scratch("quiz.jsonl", content)];
  const refused = { code: 2, stderr: expect.stringContaining("Cannot write --out") };
  for (const format of ["questions-csv", "run"])
    expect(await winnow(["export", file, "--format", format, "--out", quiz])).toMatchObject(refused);
  const { hash } = await (await sharedRun({ source: "quiz.jsonl" })).link({ questions: true });
  expect(await command([hash, "--unpin", "--out", quiz])).toMatchObject(refused);
  expect(read(quiz)).toBe(content);
});

test("a server that only a file names gets nothing until the user agrees", async () => {
  const server = await mockServer();
  const models = [{ name: "practice", servedAs: "big", endpoint: server.url }];
  const theirs = [scratch("theirs.json", JSON.stringify({ models })), ...SMALL];
  for (const flags of [[], ["--model", "practice"]]) {
    const { code, stderr } = await command([...theirs, ...flags]);
    expect([code, server.requests]).toEqual([2, []]);
    expect(stderr).toContain(`private.jsonl to ${server.url}`);
  }
  expect((await command([...theirs, "--yes"])).code).toBe(0);
  expect(server.questions()).toHaveLength(6);
});

test("a key goes to another machine over plain http only if the user agrees", async () => {
  // Every request to that machine comes here instead.
  const proxy = createServer().listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  let connections = 0;
  proxy.on("connect", (_, socket) => {
    connections++;
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.once("data", () => socket.end("HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n"));
  });
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const env = { WINNOW_API_KEY: "sk-secret", HTTP_PROXY: address, http_proxy: address, NO_PROXY: "", no_proxy: "" };
  const args = on({ url: "http://gpu-box.invalid/v1" });

  expect(await command(args, { env })).toMatchObject({ code: 2, stderr: expect.stringContaining("unencrypted") });
  expect(connections).toBe(0);
  expect((await command([...args, "--yes"], { env })).stderr).toContain("HTTP status 401");
});

test("no command prints a control character that came from a file or a link", async () => {
  const hostile = "\u001b]0;title\u0007\u001b[2J\u009b31m\rover";
  const scored = questions(8, { subject: (index) => hostile + (index % 2) });
  const { run, link } = await sharedRun({ scored, methods: ["standard"] });
  const set = scratch(`${hostile}.jsonl`, toJsonLines(scored));
  const file = runFile(`${hostile}.json`, run);
  const results = [
    await winnow(["data", set]),
    await winnow(["compare", file, file]),
    await winnow(["export", file, "--format", "questions-csv"]),
    await winnow(["verify", `${file}.absent`]),
    await command([(await link({ questions: true })).hash, "--unpin", "--details"]),
  ];
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 2, 0]);
  for (const { stdout, stderr } of results) {
    expect(stdout + stderr).toContain("title");
    expect(stdout + stderr).not.toMatch(/(?!\r?\n)\p{Cc}/u);
  }
  expect(parseJsonLines(results[0].stdout).map(({ subject }) => subject.slice(0, 12))).toEqual(
    scored.map(({ subject }) => subject.slice(0, 12)),
  );
});

test("a server's address, its model's path and a signed query are shared only if asked, and the run can go on", async () => {
  const server = await mockServer({ path: "/t0ken", model: "/home/alice/checkpoint" });
  const files = createServer((_, response) => response.end(content)).listen(0, "127.0.0.1");
  await once(files, "listening");
  onTestFinished(() => files.close().closeAllConnections());
  const signed = `http://127.0.0.1:${files.address().port}/quiz.jsonl?signature=s3cret`;
  const args = [
    "--endpoint",
    server.url,
    "--model",
    server.habits.model,
    "--dataset",
    signed,
    "--shots",
    "0",
    "--limit",
    "2",
  ];
  const linkIn = ({ stderr }) => /^Link: (\S+)$/m.exec(stderr)[1];
  const secretsIn = (text) => ["t0ken", "alice", "s3cret"].filter((secret) => text.includes(secret));

  const first = await command(args);
  expect(secretsIn(read(first.out) + textInside(linkIn(first)))).toEqual([]);
  expect((await winnow(["verify", first.out])).code).toBe(0);

  expect(await command([first.out, "--yes"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--endpoint") });
  const reproduced = await command([linkIn(first), "--endpoint", server.url]);
  expect(reproduced.stdout).toContain("Reproduction: 8 of 8 answers match.");
  const extended = await command([first.out, "--endpoint", server.url, "--limit", "3"]);
  expect(extended.run.cost.computedTokens).toBeLessThan(first.run.cost.computedTokens);

  const asked = await command([...args, "--with-addresses", "--link-addresses"]);
  for (const text of [read(asked.out), textInside(linkIn(asked))]) expect(secretsIn(text)).toHaveLength(3);
});
