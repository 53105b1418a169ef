import { expect, test } from "vitest";
import { parseAnswer } from "../../src/readings/answer-parser.ts";
import { LETTERS, takeLabels } from "../../src/readings/prompts/labels.ts";

const OPTIONS = ["Oak", "Iron", "Wool", "Glass", "Clay", "Cork", "Silk", "Wax", "Straw", "1.5 kg"];

function labelIn(reply, options = OPTIONS) {
  const option = parseAnswer(reply, options);
  return option === null ? null : takeLabels(LETTERS, options.length)[option];
}

// Ten labels, so that "I" is one of them.
test.each([
  [" B", "B"],
  ["B.", "B"],
  ["(c)", "C"],
  [" B. Iron", "B"],
  [" B) Iron, because it is a metal.", "B"],
  ["A because the others are not metals", "A"],
  ["Answer: D", "D"],
  ["Answer:\n\nD. Glass", "D"],
  ["The correct answer is option C.", "C"],
  ["the answer is (b).", "B"],
  ['{"answer": "C"}', "C"],
  ["Iron conducts, so B is correct.", "B"],
  ["The answer is A given that oak floats.", "A"],
  ["Given all of the above, the answer of the question is: E", "E"],

  ["**B**", "B"],
  ["**Answer:** C", "C"],
  ["The metal here is **B. Iron**.", "B"],
  ["**B. Iron** is the only metal.", "B"],
  ["So we get $\\boxed{D}$.", "D"],
  ["\\[\n\\boxed{\\text{(C)}}\n\\]", "C"],

  ["I think", null],
  ["I think it is the heavy one.", null],
  ["Answer: I think so", null],
  ["The answer is I think unclear.", null],
  ["I'm not sure.", null],
  ["I think the answer is C.", "C"],
  ["I think it's B", "B"],
  ["I would choose D.", "D"],
  ["The answer is I.", "I"],
  ["I", "I"],

  ["a good guess", null],
  ["A good guess", null],
  ["The answer is a good guess.", null],
  ["Answer: A good question!", null],
  ["A good guess is C.", "C"],
  ["I think it is a metal.", null],
  ["The answer is a", null],

  ["Don't know", null],
  ["Answer: Don't know", null],
  ["I don’t know.", null],
  ["", null],
  ["The answer is B-cells.", null],
  ["The answer is C++.", null],
  ["The answer is x = 4.", null],
  ["Vitamin C is found in oranges.", null],

  ["The answer is A. Wait, no. The answer is C.", "C"],
  ["Answer: A\nOn second thought, it must be D.", "D"],
  ["The answer is A. No, sorry: **C**.", "C"],
  ["\\boxed{A} is what I first had, but my final answer is B", "B"],
  ["The answer is B. If the answer is C, then wool would be a metal.", "B"],
  ["The answer is B.\n**A.** Oak is wood.\n**C.** Wool is hair.", "B"],
  ["The answer is B, and **C** is wrong.", "B"],
  [" B. Iron\n\nThe others are not:\nA. Oak is wood.\nC. Wool is hair.", "B"],

  ["The answer is not B.", null],
  ["I don't think the answer is B.", null],
  ["The answer is A or B.", null],
  ["A, B and C", null],
  ["Option A is wrong.", null],
  ["Is the answer B?", null],
  [" A. Oak\nB. Iron\nC. Wool", null],

  ["<think>The answer is B.</think>", null],
  ["<think>The answer is B.</think>\nHard to say.", null],
  ["<think>The answer is B. But", null],
  ["The answer is B.\n</think>\nHard to say.", null],
  ["<think>The answer is B.</think>\nC", "C"],

  ["La réponse est B.", "B"],
  ["La respuesta correcta es la C.", "C"],
  ["Die richtige Antwort ist D.", "D"],
  ["A resposta é B.", "B"],
  ["Правильный ответ: B", "B"],
  ["答案是C。", "C"],
  ["答案：Ｂ", "B"],
  ["正解はDです。", "D"],
  ["정답은 B입니다.", "B"],
  ["D'accord, je ne sais pas.", null],
  ["La respuesta es a veces difícil.", null],

  // A later mention does not replace a statement.
  ["Answer: B. Choice **D** shatters, and choice **A** rots.", "B"],
  ["The answer is B.\n\nThe rest:\n- **A. Oak** rots.\n- **D. Glass** shatters.", "B"],
  ["My answer is B.\nAnswer D would be right for a window.", "B"],
  ["The answer is C. Claim I is correct.", "C"],
  ["The answer is B. The most tempting answer is D.", "B"],
  ["B. Iron\n\nThe field **E** is zero inside it.", "B"],
  ["The answer is A. Actually, option B is correct.", "B"],
  ["Statement I is correct.", null],
  ["A is correct. B is correct. C is wrong.", null],

  // Symbols and parts of the working.
  ["The answer is B, from \\boxed{F = ma}.", "B"],
  ["The answer is g(t).", null],
  ["The answer is c/2.", null],
  ["The answer is E_0.", null],
  ["The answer is (a + b).", null],
  ["The answer is B = Iron", "B"],
  ["(a) First find the mass, and then", null],
  ["(A) First find the mass. (B) Then find", null],
  ["i) Let x be the mass.", null],
  ["d) glass", "D"],
  ["Take each answer:\n\nA) Oak is wood.\n\nB) Iron is a metal.", null],
  ["The possible answer:\nA. Oak\nB. Iron", null],

  // Ruled out, or several.
  ["Neither option A nor option C is correct.", null],
  ["Neither (A) nor (C) is right.", null],
  ["Either A or C is correct.", null],
  ["La réponse est B. La réponse A est fausse.", "B"],
  ["不选A", null],
  ["选项A不正确", null],
  ["Answer: B + D", null],
  ["Answer: B,D", null],
  ["答案是B和D", null],
  ["La respuesta es B y D.", null],
  ["The answer is option B or option D.", null],

  ["<thought>The answer is A.</thought> D", "D"],
  ["◁think▷The answer is A.◁/think▷D", "D"],
  ["<reasoning>So the answer is A", null],
  ["C.\n\nQ: Which floats?\nA. Cork\nB. Lead\nThe answer is A.", "C"],
  ["Unsure.\n\nQuestion: Which floats?\nOptions:\nA. Cork\nB. Lead\nAnswer: A", null],
  ["Let me see.\nQuestion: which is a metal?\nAnswer: B", "B"],

  ["<final_answer>\nD\n</final_answer>", "D"],
  ["The answer is <b>D</b>", "D"],
  ["Answer: \\[ D \\]", "D"],
  ["It shatters.\nD is the answer", "D"],
  ["The answer is, D.", "D"],
  ["It shatters.\nANS:D", "D"],
  ["It shatters. Hence D.", "D"],
  ["The nearest choice is D.", "D"],
  ["The best match among the options is (D).", "D"],
  ["So it shatters, which matches choice D.", "D"],
  ["It shatters, which is (D).", "D"],
  ["The answer is the brittle one, glass (D).", "D"],
  ["The answer is not glass (D).", null],
  ["The answer appears to be D.", "D"],
  ["Antwort D ist richtig.", "D"],
  ["D项正确。", "D"],
  ["La opción correcta es la D.", "D"],

  // An option's own text, where that is all that is said.
  ["Iron", "B"],
  ["The answer is **iron**.", "B"],
  ["The answer is 1.5 kg. It is heavy.", "J"],
  ["The answer is A. No, the answer is glass.", "D"],
  ["The answer is iron or glass.", null],
  ["The answer is iron oxide.", null],
  ["Iron is heavy.", null],

  ["Iron is the correct answer.", "B"],
  ["The answer is iron because it conducts.", "B"],
  ['{"answer": "Iron"}', "B"],
  ["So we get $\\boxed{1.5 \\text{kg}}$.", "J"],
  ["Half of the answer is oak. In all: \\boxed{\\text{Iron}}", "B"],
  ["The answer is B. Half of it is \\boxed{1.5 kg}", "B"],
  ["The answer is 1.5 kg. No, the answer is 2.", null],

  // A label beside its option's text.
  ["Therefore, option B (Iron) is the correct answer.", "B"],
  ["So B) Iron is the most likely answer.", "B"],
  ["The metal is B. Iron.", "B"],
  ["The one that is a metal is iron (option B).", "B"],
  ["Iron (B)", "B"],
  ["The answer is (A) Oak or (C) Wool.", null],
  ["A. Oak is incorrect.", null],

  // Supposed, and not stated.
  ["The answer is B. One might think the answer is A.", "B"],
  ["The answer is B. For a window the answer would be D.", "B"],
  ["The answer is A. But oak rots. So the answer would be B.", "B"],
  ["The answer is B. The next best answer is D.", "B"],
  ["The answer is B.\n\n* Answer A: rots.\n* Answer choice D shatters.", "B"],
  ["Suppose the answer is A. Then", null],
  ["I would say the answer is A.", "A"],

  // Options that are gone through in turn, and cut short.
  ["Let's check each option:\n\n**A. Oak**\n- It is a", null],
  ["**A. Oak**\nIt is wood.\n\n**B. Iron**\nIt is", null],
  ["Option A: Oak is wood.\nOption B: Iron is", null],
  ["Of the options, the metal is:\n\nA. Oak", "A"],
  ["A. Oak\nExplanation: it floats.\nB. Iron sinks.", "A"],
  ["A) Oak is wood.\nIt rots.\nAnswer:\nB) Iron", "B"],
  ["B\n\nWhich is a gas?\nA. Neon\nB. Salt\nAnswer: A", "B"],
  ["A is right for a boat.\nBut which is a metal?\nA. Oak: no\nB. Iron: yes\nThe answer is B.", "B"],

  ["Matrix **A** has rank 2, so", null],
  ["To find the answer, we need the area (A).", null],
  ["The answer is the speed of light (c).", null],
  ["I. First find the mass.", null],
  ["The correct answer to your question is 👉 B", "B"],
  ["It conducts, so B.", "B"],

  ["The answer is K.", null],
  ["The answer is B. No, the answer is Z.", null],
])("%j gives %j", (reply, answer) => {
  expect(labelIn(reply)).toBe(answer);
});

test.each([
  ["The answer is A snail.", "B"],
  ["The answer is A small snail.", null],
  ["The answer is A.", "A"],
])("among options that start with an article, %j gives %j", (reply, answer) => {
  expect(labelIn(reply, ["A trout", "A snail"])).toBe(answer);
});

test.each([
  ["Hepatitis A is the correct answer.", ["Flu", "Hepatitis A"], "B"],
  ["\\boxed{\\frac{12}{3}}", ["\\frac{1}{23}", "\\frac{12}{3}"], "B"],
  ["The answer is 23.", ["2*3", "5"], null],
])("%j among %j gives %j", (reply, options, answer) => {
  expect(labelIn(reply, options)).toBe(answer);
});

test("an option that is itself a letter is not taken for a label", () => {
  expect(labelIn("The answer is B.", ["B", "A"])).toBe("B");
});

test("past 26 options, case tells labels apart, and the article is still no answer", () => {
  const replies = ["Answer: b", "Answer: B", "Answer: a.", "Answer: a metal", "Answer: z"];
  expect(replies.map((reply) => labelIn(reply, Array(30).fill("oak")))).toEqual(["b", "B", "a", null, null]);
});

test.each(["answer ", "answer is ", "*", "** ", "\n", "B\n", "B. ", "answer is (", "answer: x "])(
  "a reply that repeats %j for ever is read quickly",
  (loop) => {
    const began = performance.now();
    labelIn(loop.repeat(2000));
    expect(performance.now() - began).toBeLessThan(2000);
  },
);
