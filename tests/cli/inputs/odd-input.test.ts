import { chmodSync, mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { launchBrowser } from "../../../src/cli/browser/launch.ts";
import { readDatasets } from "../../../src/cli/inputs/read-datasets.ts";
import { parseExperiment } from "../../../src/experiment/schema.ts";
import { verifyRun } from "../../../src/results/verify/verify-run.ts";
import { toJsonLines } from "../../support/json-lines.ts";
import { writeFolder } from "../../support/own-models.ts";
import { scratchFolder } from "../../support/scratch.ts";

const scratch = scratchFolder();
const setOf = (stem, answer = "B") => toJsonLines([{ question: stem, options: ["oak", "ash"], answer }]);

async function read(...datasets) {
  const { experiment, sets } = await readDatasets(parseExperiment({ datasets }), { questions: ".", demos: "." }, {});
  return { datasets: experiment.datasets, stems: sets.map(({ questions }) => questions.map(({ stem }) => stem)), sets };
}

test("a folder's splits may be subfolders", async () => {
  writeFolder(scratch("parts/test"), { "a.jsonl": setOf("One?"), "b.jsonl": setOf("Two?") });
  writeFolder(scratch("parts/dev"), { "a.jsonl": setOf("Three?") });
  writeFolder(scratch("parts/old"), { "test.jsonl": setOf("Four?") });
  expect(await read(scratch("parts"))).toMatchObject({
    datasets: [{ name: "parts", split: "test", demos: { split: "dev" } }],
    stems: [["One?", "Two?"], ["Three?"]],
  });
});

test("a test split with no answers is read only if it is asked for", async () => {
  const files = {
    "test.jsonl": setOf("Secret?", ""),
    "validation.jsonl": setOf("Known?"),
    "train.jsonl": setOf("Old?"),
  };
  const source = writeFolder(scratch("secret"), files);
  const { stems, sets } = await read(source);
  expect(stems).toEqual([["Known?"], ["Old?"]]);
  expect(sets[0].summary.checkUp.notes).toContain('Its split "test" has no answers, so "validation" was read.');
  expect((await read({ source, split: "test" })).stems[0]).toEqual(["Secret?"]);
});

test("two files of one name can be in one run, and one file twice cannot", async () => {
  const [one, other] = ["One?", "Two?"].map(
    (stem, index) => `${writeFolder(scratch(`year-${index}`), { "quiz.jsonl": setOf(stem) })}/quiz.jsonl`,
  );
  const { datasets, stems } = await read(one, other);
  expect(stems).toEqual([["One?"], ["Two?"]]);
  expect(parseExperiment({ datasets }).datasets.map(({ name }) => name)).toEqual(["quiz", "quiz#2"]);
  await expect(read(one, one)).rejects.toThrow("datasets lists quiz twice");
});

test.skipIf(process.platform === "win32")("a backslash is a part of a file's name", async () => {
  expect((await read(scratch("either\\or.jsonl", setOf("One?")))).datasets[0].name).toBe("either\\or");
});

test("a deeply nested experiment is refused", () => {
  const limit = JSON.parse("[".repeat(10_000) + "]".repeat(10_000));
  expect(() => parseExperiment({ limit })).toThrow(/The experiment nests more than \d+ deep/);
});

test("another tool's log is not taken for a newer Winnow's", async () => {
  const log = { version: 9, status: "success", eval: { task: "arc" } };
  await expect(verifyRun(log)).rejects.toThrow("This is no run file of Winnow's");
  expect(() => parseExperiment(log)).toThrow("This is no experiment of Winnow's");
});

// Root can write to any folder.
test.skipIf(process.getuid?.() === 0)("a read-only profile is reported as unwritable", async () => {
  mkdirSync(scratch("read-only"));
  chmodSync(scratch("read-only"), 0o555);
  await expect(launchBrowser(scratch("read-only"), 0)).rejects.toThrow(/cannot be written to \(EACCES/);
});

test("a profile that cannot be created is reported as unwritable", async () => {
  await expect(launchBrowser(`${scratch("file", "text")}/profile`, 0)).rejects.toThrow("cannot be written to");
});
