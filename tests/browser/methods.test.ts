// Every method and every reading, through the command and real WebLLM.
import { expect, test } from "vitest";
import { METHODS } from "../../src/methods/registry.ts";
import { READING_NAMES } from "../../src/readings/registry.ts";
import { ALL } from "../support/all.ts";
import { runnerIn, winnow } from "../support/command.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const command = runnerIn(scratch, "webllm");

async function verifiedRun(dataset, methods, ...flags) {
  const { code, stderr, out, run } = await command([
    "--dataset",
    dataset,
    "--methods",
    methods.join(),
    "--shots",
    "1",
    "--max-tokens",
    "4",
    "--samples",
    "2",
    ...flags,
  ]);
  expect(code, stderr).toBe(0);
  expect(await winnow(["verify", out])).toMatchObject({ code: 0 });
  // A toy may write no answer, but nothing may fail.
  for (const { outcomes } of run.arms) expect((outcomes.answered ?? 0) + (outcomes.unparsed ?? 0)).toBe(1);
  return run;
}

test("every multiple-choice method and every reading runs, records its steps and adds up", async () => {
  const rows = ["oak", "ash", "elm", "yew", "fir", "box"].map((tree) => {
    return {
      question: `Is ${tree} a tree?`,
      options: ["yes", "no", "maybe"],
      answer: "A",
      rationale: "It has a trunk.",
    };
  });
  const methods = METHODS.filter(({ openEnded }) => !openEnded).map(({ name }) => name);
  const read = READING_NAMES.slice(1).map((reading) => `standard:${reading}`);
  const dataset = scratch("trees.jsonl", toJsonLines(rows));
  const { arms } = await verifiedRun(
    dataset,
    [...methods, ...read, "sede:cot", "poe:cloze"],
    "--limit",
    "1",
    "--eot-threshold",
    "fit",
  );

  const kinds = Object.fromEntries(
    arms.map(({ method, reading, items }) => [
      `${method}:${reading}`,
      items[0].steps.map(({ kind }) => kind[0]).join(""),
    ]),
  );
  expect(kinds).toMatchObject({
    "cyclic:direct": "aaa",
    "pride:direct": "aaa",
    "poe:cloze": "aa",
    "eot-prompt:direct": "ga",
    "standard:cot-sc": "gga",
    "sede:cot": "gaga",
  });
  expect(arms[1].fitted.curve).toHaveLength(18);
});

test.runIf(ALL)("eot-open runs with its baselines on an open-ended file", async () => {
  const rows = [1, 2, 3].map((number) => ({ question: `${number} + 1?`, answer: `Add one.\n#### ${number + 1}` }));
  const { arms } = await verifiedRun(scratch("sums.jsonl", toJsonLines(rows)), ["eot-open"], "--limit", "1");
  expect(arms.map(({ method }) => method)).toEqual(["greedy", "majority", "eot-open"]);
  expect(arms[2].items[0].steps.slice(0, 4)).toEqual(arms[1].items[0].steps);
});
