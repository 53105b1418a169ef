// Banking77 from its two files, on SmolLM2-135M in a native llama-server.
import { expect, test } from "vitest";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { ALL } from "../support/all.ts";
import { runnerIn } from "../support/command.ts";
import { DATA, HAS_DATA } from "../support/datasets.ts";
import { llamaCppProgram, smolLm2Gguf } from "../support/gguf.ts";
import { scratchFolder } from "../support/scratch.ts";

const command = runnerIn(scratchFolder(), "webllm");

test.runIf(ALL && HAS_DATA)("Standard and SEDE finish on two rows of Banking77", async () => {
  const { code, stderr, run } = await command([
    ...["--dataset", `${DATA}/banking77/test.csv`, "--demos", `${DATA}/banking77/train.csv`],
    ...["--model", await smolLm2Gguf("Q8_0"), "--llama-server", await llamaCppProgram("llama-server")],
    ...["--methods", "standard,sede", "--limit", "2"],
  ]);
  expect(code, stderr).toBe(0);
  expect(run.arms.map(({ outcomes }) => outcomes)).toEqual([{ answered: 2 }, { answered: 2 }]);
  // Standard asks once. Contests of two need 76 to leave one of 77.
  expect(run.arms.map(({ items }) => items.map(({ steps }) => steps.length))).toEqual([
    [1, 1],
    [76, 76],
  ]);
  for (const { details } of run.rows) expect(details.macroF1).toBeGreaterThanOrEqual(0);
  expect((await verifyRun(parseRunFile(run))).problems).toEqual([]);
});
