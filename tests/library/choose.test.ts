import { expect, test } from "vitest";
import { choose, connectServer, InputError, ItemError, METHODS } from "../../src/index.ts";
import { mockServer } from "../support/mock-server.ts";
import { fakeModel, optionsIn, textOf } from "../support/runs.ts";

const WEIGHTS = { right: 6, close: 3 };
const weighing = (more = {}) => fakeModel({ weigh: (text) => WEIGHTS[text] ?? 0.5, ...more });
const question = "Which?";
const options = ["a", "close", "right", "b"];

test("by default it asks once, with no examples, and gives the two likeliest options", async () => {
  const model = weighing();
  const choice = await choose({ model, question, options });
  // 6 of 0.5 + 3 + 6 + 0.5.
  expect(choice).toMatchObject({ answer: 2, runnerUp: 1, confidence: expect.closeTo(0.6), flags: [] });
  expect(choice.steps).toMatchObject([{ kind: "ask", shown: [0, 1, 2, 3] }]);
  expect(model.waves.flat().map(({ prompt }) => prompt.messages.map(({ role }) => role))).toEqual([["system", "user"]]);
});

test.each(METHODS.filter(({ openEnded }) => !openEnded).map(({ name }) => name))("%s chooses", async (name) => {
  const method = name === "eot-prompt" ? { name, reading: "text" } : name;
  expect((await choose({ model: weighing(), question, options, method })).answer).toBe(2);
});

test("SEDE takes its settings, and chooses among 150 options", async () => {
  const many = Array.from({ length: 150 }, (_, index) => (index === 137 ? "right" : `wrong ${index}`));
  const choice = await choose({
    model: weighing(),
    question,
    options: many,
    method: { name: "sede", contestSize: 10 },
  });
  expect(choice.answer).toBe(137);
  // 15 contests, then 2, then the final.
  expect(choice.steps).toHaveLength(18);
  expect(choice.steps.at(-1).shown.toSorted()).toEqual([choice.answer, choice.runnerUp].toSorted());
});

test("the same call shows the same prompts, even beside other calls, and another seed shows others", async () => {
  const model = fakeModel({ weigh: () => 1 });
  const ask = (more) => choose({ model, question, options: [..."abcdefghij"], method: "sede", ...more });
  const first = await ask();
  const [, again, reseeded] = await Promise.all([ask({ question: "Other?" }), ask(), ask({ seed: 2 })]);
  expect(again).toEqual(first);
  expect(first.flags).toEqual(["tie"]);
  expect(reseeded.steps).not.toEqual(first.steps);
});

test("equal options count as the first of them, and a lone option needs no model", async () => {
  const model = weighing();
  const choice = await choose({ model, question, options: ["a", "a", "right", "right", "close", "a"] });
  expect(choice).toMatchObject({ answer: 2, runnerUp: 4, confidence: expect.closeTo(6 / 9.5) });
  expect(choice.steps[0].shown).toEqual([0, 2, 4]);
  for (const lone of [["a"], ["a", "a"]])
    expect(await choose({ model, question, options: lone })).toMatchObject({
      answer: 0,
      runnerUp: null,
      confidence: 1,
    });
  expect(model.waves).toHaveLength(1);
});

test('an option such as "none of the above" stays', async () => {
  const given = { model: weighing(), question, options: ["a", "right", "None of the above"], method: "sede" };
  expect((await choose(given)).answer).toBe(1);
});

test("the instruction and every example are shown, each example with its right answer", async () => {
  const model = weighing();
  const examples = [
    { question: "First?", answer: 3 },
    { question: "Second?", options: ["w", "x", "x", "y", "z"], answer: 3 },
  ];
  await choose({ model, question, options, examples, instruction: "Pick one." });
  const [system, ...turns] = model.waves[0][0].prompt.messages;
  expect(system.content).toBe("Pick one.");
  const solved = [0, 2].map((turn) => {
    const prompt = { kind: "chat", messages: [turns[turn]] };
    const [, right] = optionsIn(prompt).find(([label]) => turns[turn + 1].content.endsWith(label));
    return `${/First|Second/.exec(textOf(prompt))} ${right}`;
  });
  expect(solved.sort()).toEqual(["First b", "Second y"]);
});

test.each([
  [{ model: Promise.resolve(weighing()) }, "choose.model must be a model"],
  [{ question: " " }, "choose.question cannot be blank"],
  [{ question: undefined }, "choose.question is missing"],
  [{ options: [] }, "choose.options cannot be empty"],
  [{ options: "a, b" }, "choose.options must be a list"],
  [{ options: ["a", 2] }, "choose.options[1] must be text, not 2"],
  [{ options: ["a", ""] }, "choose.options[1] cannot be blank"],
  [{ methods: ["sede"] }, 'Did you mean "method"?'],
  [{ method: "sed" }, /Did you mean "sede"/],
  [{ method: "sed", options: ["a"] }, /Did you mean "sede"/],
  [{ method: { name: "sede", contestSize: 1 } }, "contestSize must be at least 2"],
  [{ method: { name: "eot", threshold: "fit" } }, "Fit it with evaluate"],
  [{ method: "greedy" }, "open-ended"],
  [{ seed: "x" }, "seed must be"],
  [{ examples: [{ question, answer: 4 }] }, "choose.examples[0].answer is past its last option"],
])("%o is refused before the model is asked", async (change, message) => {
  const model = weighing();
  const refused = choose({ model, question, options, ...change });
  await expect(refused).rejects.toThrow(message);
  await expect(refused).rejects.toBeInstanceOf(InputError);
  expect(model.waves).toEqual([]);
});

test("a prompt that is too long, and a reply that names no option, are errors that say which", async () => {
  const tooLong = choose({ model: weighing({ context: 10 }), question, options, method: "sede" });
  await expect(tooLong).rejects.toBeInstanceOf(ItemError);
  await expect(tooLong).rejects.toMatchObject({ outcome: "too-long", message: "Too long for the fake." });
  const method = { name: "standard", reading: "text" };
  const unparsed = choose({ model: weighing({ write: () => " hmm" }), question, options, method });
  await expect(unparsed).rejects.toMatchObject({ outcome: "unparsed" });
});

test("a signal ends it with the signal's reason, and no further round is asked", async () => {
  const controller = new AbortController();
  const model = weighing({ weigh: () => (controller.abort(new Error("Enough.")), 1) });
  await expect(choose({ model, question, options, method: "sede", signal: controller.signal })).rejects.toThrow(
    "Enough.",
  );
  expect(model.waves).toHaveLength(1);
});

test("it takes a server's model", async () => {
  const model = await connectServer({ endpoint: (await mockServer()).url, model: "big" });
  expect(await choose({ model, question, options, method: "sede" })).toMatchObject({ answer: 2, steps: { length: 3 } });
});

test("advice about what a server lacks names no flag of the command", async () => {
  const model = await connectServer({ endpoint: (await mockServer({ prefill: "never" })).url, model: "big" });
  await expect(choose({ model, question, options })).rejects.toThrow(/Use the chat layout\.$/);
});
