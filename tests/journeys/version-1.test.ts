// Running again what the first release stored.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runnerIn } from "../support/command.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const run = runnerIn(scratch);

test("its link reproduces, answer for answer", async () => {
  const { stdout } = await run(["tests/fixtures/link-v1.txt"], { engine: "webllm" });
  expect(stdout).toMatch(/Reproduction: 16 of 16 answers match\.\n/);
});

test("its run file shows the examples that it showed", async () => {
  const path = "tests/fixtures/run-file-v1.json";
  const { stderr, run: file } = await run([path], { engine: "webllm" });
  expect(new Set(file.demonstrationSets)).toEqual(new Set(JSON.parse(readFileSync(path, "utf8")).demonstrationSets));
  expect(stderr).not.toMatch(/correction/);
});

test("the command names a correction that changes what its experiment asks", async () => {
  const twice = [...questions(2), ...questions(2).map((question) => ({ ...question, id: `${question.id}-again` }))];
  const flags = ["--dataset", scratch("twice.jsonl", toJsonLines(twice)), "--shots", "0", "--limit", "all"];
  const { stderr } = await run(["tests/fixtures/experiment-v1.json", ...flags, "--methods", "standard"]);
  expect(stderr).toMatch(/A correction .*: a repeated question is asked once/);
});
