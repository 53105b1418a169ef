// What a flag names is read as it is now, whatever an earlier run's file has pinned.
import { expect, test } from "vitest";
import { applyFlags } from "../../../src/cli/flags/experiment-flags.ts";
import { resolveInputs } from "../../../src/cli/inputs/resolve-inputs.ts";
import { toJsonLines } from "../../support/json-lines.ts";
import { writeFolder } from "../../support/own-models.ts";
import { scratchFolder } from "../../support/scratch.ts";

const scratch = scratchFolder();
const resolve = (file, flags) => resolveInputs(applyFlags(file, flags), flags, scratch(""), { onProgress() {} });
const rows = (word) =>
  toJsonLines([0, 1, 2].map((answer) => ({ question: `Which ${word} ${answer}?`, choices: ["a", "b", "c"], answer })));
const stemsOf = ({ sets }) => sets.map(({ questions }) => questions[0].stem);

test("a folder of weights loses the pin of the run file's folder of that name, and only when it is named", async () => {
  const file = { models: [{ name: "./checkpoint", pin: "old" }] };
  const folder = writeFolder(scratch("new/checkpoint"), {});
  expect((await resolve(file, { model: [folder] })).experiment.models).toEqual([{ name: "./checkpoint", pin: null }]);
  expect((await resolve(file, {})).experiment.models).toEqual(file.models);
});

test("a changed dataset and its own examples are read again, and its shuffle setting is reset", async () => {
  const folder = writeFolder(scratch("data/set"), { "test.jsonl": rows("old"), "train.jsonl": rows("old example") });
  const { experiment } = await resolve({}, { dataset: [folder] });
  const last = { ...experiment, datasets: [{ ...experiment.datasets[0], shuffle: false }] };
  expect((await resolve(last, { dataset: [folder] })).experiment).toEqual(last);

  writeFolder(folder, { "test.jsonl": rows("new"), "train.jsonl": rows("new example") });
  const now = await resolve(last, { dataset: [folder] });
  expect(stemsOf(now)).toEqual(["Which new 0?", "Which new example 0?"]);
  expect(now.experiment.datasets[0].shuffle).toBeNull();
});

test.each([
  [{ dataset: ["gone/test.jsonl"] }, /There is no file .*gone.test.jsonl/],
  [{ demos: "gone/train.jsonl" }, /There is no file .*gone.train.jsonl/],
])("%j is refused, although the browser may have a copy", async (flags, message) => {
  const file = { datasets: [{ source: "test.jsonl", pin: "a", demos: { source: "train.jsonl", pin: "b" } }] };
  await expect(resolve(file, flags)).rejects.toThrow(message);
});
