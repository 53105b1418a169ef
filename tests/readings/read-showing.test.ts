import { expect, test } from "vitest";
import { LETTERS } from "../../src/readings/prompts/labels.ts";
import { readShowing } from "../../src/readings/read-showing.ts";
import { READINGS } from "../../src/readings/registry.ts";
import { fakeModel } from "../support/runs.ts";

const CUE = "Given all of the above, the answer of the question is:";

async function observed(name, showing, layout = "prefill") {
  const model = fakeModel();
  const steps = [];
  const context = {
    reading: READINGS[name],
    settings: READINGS[name].settings.parse({}),
    style: { labels: LETTERS, layout, instruction: "Usual." },
    question: { id: "q", stem: "Which?", options: ["a", "b", "c"], subject: "law" },
    examplesFor: () => [{ stem: "One?", options: ["x", "y"], gold: 1 }],
    submit: async (request) => (await model.answer([request]).next()).value[1],
    flag() {},
  };
  await readShowing(context, { options: [2, 0], ...showing }, steps);
  return { requests: model.waves.flat(), steps };
}

test("a showing may replace the instruction, and mask options by id", async () => {
  const { requests, steps } = await observed("direct", { instruction: "On {subject}.", masked: [0] });
  const { messages } = requests[0].prompt;
  expect(messages[0].content).toBe("On law.");
  expect(messages.at(-1).content).toBe("Question: Which?\nOptions:\nA. c\nB. [MASK]");
  expect(steps).toMatchObject([{ shown: [2, 0], masked: [0] }]);
});

test.each([
  ["direct", { kind: "labels" }],
  ["cot", { kind: "labels" }],
  ["cot-sc", { kind: "labels" }],
  ["text", { kind: "generate", maxTokens: 16 }],
])("given reasoning, %s shows no examples and goes straight to the cue", async (name, request) => {
  const messages = [{ content: "Usual." }, { content: "Question: Which?\nOptions:\nA. c\nB. a" }];
  expect((await observed(name, { reasoning: "Not a.\n" })).requests).toMatchObject([
    { ...request, prompt: { messages, prefill: `Not a.\n${CUE}` } },
  ]);
});

test("in the plain layout, given reasoning follows the options", async () => {
  const { requests } = await observed("direct", { reasoning: "Not a." }, "plain");
  expect(requests[0].prompt.text).toBe(`Usual.\n\nQuestion: Which?\nOptions:\nA. c\nB. a\nNot a.\n${CUE}`);
});
