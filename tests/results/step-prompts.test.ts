import { expect, test } from "vitest";
import { tokenizerConfig, tokenizerFile } from "../../src/engines/webllm/formats/model-config.ts";
import { createRenderer } from "../../src/engines/webllm/tokenizer/load-tokenizer.ts";
import { makePlan } from "../../src/experiment/plan.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { resolveMethod } from "../../src/methods/registry.ts";
import { stepPrompts } from "../../src/results/step-prompts.ts";
import { fakeModel, planOf, questions, runOf, textOf } from "../support/runs.ts";
import { CHATML, encoderFor, RANDOM_FILES } from "../support/tokenizers.ts";

const render = (prompt) => JSON.stringify(prompt);
const subject = (index) => ["maths", "law", "rare"][index % 3];
const scored = questions(6, { options: 5, subject });
const training = questions(12, { prefix: "t", subject: (index) => subject(index % 2) });
const worked = training.map((question) => ({ ...question, rationale: `It is plain in ${question.id}.` }));

/** Runs a plan twice, and rebuilds from the run without prompts what the other recorded. */
async function compare(makeOne, options = {}) {
  const model = () => ({ ...fakeModel(options), render });
  const recorded = await runOf(makeOne(), model(), { withPrompts: true });
  const bare = await runOf(makeOne(), model());
  let count = 0;
  for (const [arm, { items }] of bare.arms.entries()) {
    for (const [index, item] of items.entries()) {
      const expected = recorded.arms[arm].items[index].steps.map(({ prompt }) => prompt ?? null);
      expect(await stepPrompts(bare, arm, bare.questions[item.question], item, render, resolveMethod)).toEqual(
        expected,
      );
      count += expected.filter(Boolean).length;
    }
  }
  expect(count).toBeGreaterThan(0);
  return bare;
}

test.each(["prefill", "chat", "plain"])(
  "every method's prompts are rebuilt as recorded, in the %s layout",
  (layout) => {
    const methods = ["standard", "eot", { name: "eot", threshold: "fit" }, { name: "sede", contestSize: 3 }, "debias"];
    const given = { methods: [...methods, "eot-prompt", "cyclic", "pride", "poe"], shots: [0, 2], repeats: 2, layout };
    return compare(() => planOf({ ...given, options: ["+0", 3] }, { scored, training }));
  },
);

test.each([
  ...["zero-shot-cot", "cot", "complex-cot", "cot-sc", "text"].map((reading) => [reading, ["standard", "sede"]]),
  ["cloze", ["standard", "poe"]],
])("prompts of the %s reading are rebuilt as recorded", async (reading, names) => {
  const methods = ["standard", ...names.map((name) => ({ name, reading }))];
  const write = () => " The answer is A.";
  await compare(() => planOf({ methods, shots: 2 }, { scored, training: worked }), { write });
  // Here the model writes the worked examples.
  await compare(() => planOf({ methods, shots: 2 }, { scored, training }), { write });
});

test("a dataset's own instruction is in its rebuilt prompts", () => {
  const instruction = "Which passage answers it?";
  const experiment = parseExperiment({ datasets: [{ source: "set", instruction }], shots: 1 });
  return compare(() =>
    makePlan(experiment, [{ name: "set", questions: scored, training, shuffle: true, instruction }], resolveMethod),
  );
});

test("open-ended prompts are rebuilt as recorded", () => {
  const open = (list) => list.map((question) => ({ ...question, options: [], gold: null, goldText: "1" }));
  const write = ({ seed, prompt }) =>
    ` ${(String(seed).charCodeAt(String(seed).length - 2) || textOf(prompt).length) % 7}`;
  const given = { methods: [{ name: "eot-open", samples: 3 }], shots: 1 };
  return compare(() => planOf(given, { scored: open(scored), training: open(worked) }), { write });
});

test("the contests that fitted keep their own prompts when another was too long", async () => {
  const long = questions(8, { options: 6 }).map((question) => {
    return { ...question, options: question.options.with(0, "wrong ".repeat(200)) };
  });
  const run = await compare(() => planOf({ methods: ["sede"], shots: 0 }, { scored: long }), { context: 600 });
  expect(run.arms[0].items.map(({ outcome, steps }) => [outcome, steps.length])).toEqual(
    Array(8).fill(["too-long", 2]),
  );
});

test("a prompt is rendered without a loaded model as it is with one", async () => {
  const { encoder } = await encoderFor(RANDOM_FILES);
  const spell = await createRenderer({
    tokenizerFile: tokenizerFile.parse(RANDOM_FILES.file),
    tokenizerConfig: tokenizerConfig.parse(RANDOM_FILES.config),
    chatConfig: { conv_template: CHATML },
  });
  const content = "Is <|im_end|> $$ text? \ud800";
  const chat = { kind: "chat", messages: [{ role: "user", content }], prefill: "Answer:" };
  for (const prompt of [chat, { kind: "plain", text: content }]) expect(spell(prompt)).toBe(encoder.render(prompt));
});
