import { expect, test } from "vitest";
import { z } from "zod";
import { expandArms } from "../../src/experiment/arms.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { METHOD_INFOS, methodInfo, registerMethod } from "../../src/methods/registry.ts";
import { createReport } from "../../src/results/report/report.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { planOf, runOf } from "../support/runs.ts";

const described = {
  name: "last",
  title: "Last",
  summary: "Takes the last option.",
  settings: z.strictObject({ rounds: z.int().default(1).describe("Rounds") }),
};
const forbidden = () => {
  throw new Error("The registry's code was run.");
};
registerMethod({ ...described, decide: forbidden, secondMark: { title: "Second", holds: forbidden } });

const resolve = () => ({
  ...described,
  decide: async ({ optionIds }) => ({ answer: optionIds.at(-1), trace: {} }),
  secondMark: { title: "Second", holds: () => true },
});

test.each(METHOD_INFOS)("the info of $name is plain JSON", (info) => {
  expect(JSON.parse(JSON.stringify(info))).toEqual(info);
});

test("a method's info describes its settings", () => {
  expect(methodInfo("last")).toMatchObject({
    builtIn: false,
    fields: [{ key: "rounds", kind: "number", initial: 1, description: "Rounds" }],
  });
});

test("running and replay use the resolver's code, and parsing and display use none", async () => {
  const run = await runOf(planOf({ methods: ["last"] }, { resolve }));
  expect(new Set(run.arms[0].items.map(({ answer }) => answer))).toEqual(new Set([3]));
  expect((await verifyRun(run, resolve)).problems).toEqual([]);
  expect((await verifyRun(run)).problems.join()).toMatch("The registry's code was run.");

  const environment = { winnow: "1", reuse: true, models: [] };
  const [section] = createReport(parseRunFile(JSON.parse(JSON.stringify({ ...run, environment }))));
  expect(section.notes).toContain("Last, second: 100.0%.");
  expect(expandArms(parseExperiment(run.experiment), () => 0)).toMatchObject([{ settings: { rounds: 1 } }]);
});

test("a registered method's settings may be of a kind that no form shows", () => {
  const settings = z.strictObject({ words: z.string().transform((text) => text.split(" ")) });
  registerMethod({ ...described, name: "words", settings, decide: forbidden });
  expect(parseExperiment({ methods: [{ name: "words", words: "a b" }] }).methods[0].words).toEqual(["a", "b"]);
});
