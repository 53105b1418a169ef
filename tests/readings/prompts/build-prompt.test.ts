import { expect, test } from "vitest";
import { buildPrompt, DEFAULT_INSTRUCTION } from "../../../src/readings/prompts/build-prompt.ts";
import { LETTERS, takeLabels } from "../../../src/readings/prompts/labels.ts";

const RULE = "Your output should only include options, and nothing else.";
const parts = {
  labels: LETTERS,
  instruction: DEFAULT_INSTRUCTION,
  subject: "law",
  examples: [{ stem: "One?", options: ["a", "b"], gold: 1 }],
  question: { stem: "Two?", options: ["c", "d"] },
};
const SYSTEM = { role: "system", content: `The following are multiple choice questions about law. ${RULE}` };

test("prefill puts the cue in the assistant's turn", () => {
  expect(buildPrompt({ ...parts, layout: "prefill" })).toEqual({
    kind: "chat",
    messages: [
      SYSTEM,
      { role: "user", content: "Question: One?\nOptions:\nA. a\nB. b" },
      { role: "assistant", content: "Answer: B" },
      { role: "user", content: "Question: Two?\nOptions:\nA. c\nB. d" },
    ],
    prefill: "Answer:",
  });
});

test("chat puts the cue in the user's turn", () => {
  expect(buildPrompt({ ...parts, layout: "chat" })).toEqual({
    kind: "chat",
    messages: [
      SYSTEM,
      { role: "user", content: "Question: One?\nOptions:\nA. a\nB. b\nAnswer:" },
      { role: "assistant", content: "B" },
      { role: "user", content: "Question: Two?\nOptions:\nA. c\nB. d\nAnswer:" },
    ],
    prefill: "",
  });
});

test("plain is paragraphs, and with no subject the instruction names none", () => {
  expect(buildPrompt({ ...parts, layout: "plain", subject: null }).text).toBe(
    `The following are multiple choice questions. ${RULE}\n\n` +
      "Question: One?\nOptions:\nA. a\nB. b\nAnswer: B\n\nQuestion: Two?\nOptions:\nA. c\nB. d\nAnswer:",
  );
});

test("the instruction can be replaced, and a subject arrives as written", () => {
  const { messages } = buildPrompt({
    ...parts,
    layout: "chat",
    instruction: "On {subject}.",
    subject: "$$ $& {subject}",
  });
  expect(messages[0].content).toBe("On $$ $& {subject}.");
});

test("labels run from A to Z, then from a to z, and more than that are numbers", () => {
  expect(takeLabels(LETTERS, 52).filter((_, index) => [0, 25, 26, 51].includes(index))).toEqual(["A", "Z", "a", "z"]);
  expect(takeLabels(LETTERS, 53).filter((_, index) => [0, 52].includes(index))).toEqual(["1", "53"]);
});
