import { expect, test } from "vitest";
import { DEFAULT_INSTRUCTION } from "../../../src/readings/prompts/build-prompt.ts";
import { clozePrompt } from "../../../src/readings/prompts/cloze.ts";
import { LETTERS } from "../../../src/readings/prompts/labels.ts";
import { afterChainPrompt, answerPrompt, chainPrompt } from "../../../src/readings/prompts/reasoning.ts";

const STEPS = "You should reason in a step-by-step manner as to get the right answer.";
const CUE = "Given all of the above, the answer of the question is:";
const INSTRUCTION = `The following are multiple choice questions about law. ${STEPS}`;
const WORKED = `Let's think step by step: Not a.\n${CUE} B`;
const ONE = "Question: One?\nOptions:\nA. a\nB. b";
const TWO = "Question: Two?\nOptions:\nA. c\nB. d";
const parts = {
  layout: "prefill",
  labels: LETTERS,
  instruction: DEFAULT_INSTRUCTION,
  subject: "law",
  examples: [{ stem: "One?", options: ["a", "b"], gold: 1, rationale: "Not a." }],
  question: { stem: "Two?", options: ["c", "d"] },
};

test.each([
  ["prefill", ""],
  ["chat", "\nAnswer:"],
])("in the %s layout a chain opens the reply, after worked examples", (layout, ending) => {
  expect(chainPrompt({ ...parts, layout })).toEqual({
    kind: "chat",
    messages: [
      { role: "system", content: INSTRUCTION },
      { role: "user", content: ONE + ending },
      { role: "assistant", content: WORKED },
      { role: "user", content: TWO + ending },
    ],
    prefill: "Let's think step by step:",
  });
});

test("in the plain layout a chain follows the options, and the cue follows it as in the examples", () => {
  const text = `${INSTRUCTION}\n\n${ONE}\n${WORKED}\n\n${TWO}\nLet's think step by step:`;
  expect(chainPrompt({ ...parts, layout: "plain" }).text).toBe(text);
  expect(afterChainPrompt({ ...parts, layout: "plain" }, " Not c.\n\n").text).toBe(`${text} Not c.\n${CUE}`);
});

test("the step-by-step sentence is appended to an instruction that has none to replace", () => {
  expect(chainPrompt({ ...parts, instruction: "Pick one. " }).messages[0].content).toBe(`Pick one. ${STEPS}`);
});

test("a rationale is shown only in a chain's prompt, and only where there is one", () => {
  expect(answerPrompt(parts).messages[2].content).toBe("Answer: B");
  const examples = [{ stem: "One?", options: ["a", "b"], gold: 1 }];
  expect(chainPrompt({ ...parts, examples }).messages[2].content).toBe("Answer: B");
});

test("cloze shows neither instruction nor options, and an example's answer as text", () => {
  expect(clozePrompt(parts)).toEqual({ kind: "plain", text: "Question: One?\nAnswer: b\n\nQuestion: Two?\nAnswer:" });
});
