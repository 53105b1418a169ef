import { Command } from "commander";
import { expect, test } from "vitest";
import { applyFlags, experimentOptions } from "../../../src/cli/flags/experiment-flags.ts";

function experimentOf(line, file = {}) {
  const command = new Command().exitOverride();
  for (const option of experimentOptions()) command.addOption(option);
  return applyFlags(file, command.parse(line.split(" "), { from: "user" }).opts());
}

test("flags override the file, and leave the rest of it", () => {
  expect(
    experimentOf("--limit 5 --shots 0,options --demos train.jsonl", { limit: 200, seed: 7, datasets: ["a.jsonl"] }),
  ).toMatchObject({
    limit: 5,
    seed: 7,
    shots: [0, "options"],
    datasets: [{ source: "a.jsonl", demos: { source: "train.jsonl" } }],
  });
});

test("a method, model or file that a flag names again keeps its settings, examples and pin", () => {
  const file = {
    models: [{ name: "practice", pin: "m" }],
    datasets: [{ source: "test.jsonl", pin: "d", demos: { source: "train.jsonl", pin: "e" } }],
    methods: ["sede", { name: "eot", threshold: 0.9 }],
  };
  expect(
    experimentOf("--model practice --methods standard,eot --dataset data/test.jsonl --demos data/train.jsonl", file),
  ).toMatchObject({
    models: [{ pin: "m" }],
    datasets: [{ source: "data/test.jsonl", pin: "d", demos: { source: "data/train.jsonl", pin: "e" } }],
    methods: [{ name: "standard" }, { threshold: 0.9 }],
  });
  expect(experimentOf("--dataset data/test.jsonl", file).datasets[0].demos).toEqual(file.datasets[0].demos);
  expect(experimentOf("--dataset other.jsonl", file).datasets).toMatchObject([
    { name: "other", pin: null, demos: null },
  ]);
});

test("mapping flags are for the user's own data, and unpin what they change", () => {
  const file = { datasets: ["aqua", { source: "a.csv", pin: "d", mapping: { question: "Q" } }] };
  expect(
    experimentOf("--option-columns x,y --answer-column none --id-column none --delimiter tab", file).datasets,
  ).toMatchObject([
    expect.not.objectContaining({ mapping: expect.anything() }),
    { pin: null, mapping: { question: "Q", options: ["x", "y"], answer: [], id: null, delimiter: "\t" } },
  ]);
  expect(experimentOf("--question-column Q", file).datasets[1].pin).toBe("d");
});

test("a config and a split name the dataset, and its examples follow the config", () => {
  expect(
    experimentOf("--dataset mmlu:anatomy --dataset mmlu:virology --split dev --demos-split validation").datasets,
  ).toMatchObject(
    ["anatomy", "virology"].map((config) => ({
      name: `mmlu-${config}-dev`,
      source: "mmlu",
      config,
      demos: { source: "mmlu", config, split: "validation" },
    })),
  );
});

test("the default dataset depends on the model", () => {
  expect(experimentOf("--limit 5").datasets).toMatchObject([{ source: "practice" }]);
  expect(experimentOf("--model smollm2-135m").datasets).toMatchObject([{ source: "sample" }]);
  expect(experimentOf("--model smollm2-135m", { datasets: ["practice"] }).datasets).toMatchObject([
    { source: "practice" },
  ]);
});

test("--limit all removes a file's limit", () => {
  expect(experimentOf("--limit all", { limit: 5 }).limit).toBeNull();
});

test("a setting's flag is named after its key, and is parsed by its kind", () => {
  const line = "--questions-per-draw all --non-numeric --no-timed --layout chat --instruction 7 --repeats 3";
  expect(experimentOf(line, { timed: true })).toMatchObject({
    questionsPerDraw: null,
    nonNumeric: true,
    timed: false,
    layout: "chat",
    instruction: "7",
    repeats: 3,
  });
});

test("a signed option count is relative, and a bare one absolute", () => {
  expect(experimentOf("--options -1,+2,10").options).toEqual(["-1", "+2", 10]);
});

test("each method setting has a flag", () => {
  const { methods } = experimentOf(
    "--methods eot,sede --eot-threshold 0.5 --eot-corrector false --sede-contest-size 3",
  );
  expect(methods).toMatchObject([{ threshold: 0.5, corrector: false }, { contestSize: 3 }]);
});

test("a method can have its own reading, and a reading's settings reach all that have them", () => {
  const line =
    "--methods standard,standard:cot-sc,eot,eot-prompt --eot-threshold fit --max-tokens 64 --samples 3 --eot-prompt-max-tokens 9";
  expect(experimentOf(line).methods).toMatchObject([
    { name: "standard", reading: "direct" },
    { name: "standard", reading: "cot-sc", maxTokens: 64, samples: 3 },
    { threshold: "fit" },
    { maxTokens: 9 },
  ]);
  const file = { methods: [{ name: "sede", contestSize: 3, reading: "cot-sc", samples: 2 }] };
  expect(experimentOf("--reading text", file).methods).toEqual([
    { name: "sede", contestSize: 3, reading: "text", shots: null, maxTokens: 256 },
  ]);
});

test.each([
  ["--samples 3", "--samples is given, but no method or reading here has that setting."],
  ["--limit ten", 'limit must be a number, not "ten".'],
  ["--methods standard --eot-threshold 0.5", "--eot-threshold is given, but eot is not among the methods."],
  ["--answer-as from1", 'mapping.answerAs cannot be "from1". Did you mean "from-1"?'],
  ["--reading guess", 'reading cannot be "guess"'],
])("refuses %s", (line, message) => {
  expect(() => experimentOf(line)).toThrow(message);
});
