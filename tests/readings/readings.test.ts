import { describe, expect, test } from "vitest";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { READINGS } from "../../src/readings/registry.ts";
import { fakeModel, memoryCache, planOf, questions, runOf, textOf } from "../support/runs.ts";

const CUE = "Given all of the above, the answer of the question is:";
const close = (numbers) => numbers.map((number) => expect.closeTo(number, 9));

async function itemOf(method, model = fakeModel(), { scored = questions(1), ...given } = {}, options = {}) {
  const run = await runOf(planOf({ methods: [{ name: "standard", ...method }], ...given }, { scored }), model, options);
  return run.arms[0].items[0];
}

describe("in an experiment", () => {
  test.each(Object.entries(READINGS))(
    "%s has its name, and a default and description for each setting",
    (name, reading) => {
      expect(reading.name).toBe(name);
      expect(Object.keys(reading.settings.parse({}))).toEqual(Object.keys(reading.settings.shape));
      for (const setting of Object.values(reading.settings.shape)) expect(setting.description).toBeTruthy();
    },
  );

  test("a reading's settings are written out beside the method's, and reach the arm", () => {
    const { experiment, arms } = planOf({ methods: [{ name: "sede", reading: "cot-sc", samples: 3 }] });
    const settings = { contestSize: 2, samples: 3, maxTokens: 256 };
    expect(experiment.methods).toEqual([{ name: "sede", reading: "cot-sc", shots: null, ...settings }]);
    expect(arms[0].arm.settings).toEqual(settings);
  });

  test.each([
    [{ reading: "cot", samples: 3 }, 'standard has an unknown key "samples"'],
    [{ reading: "cot", maxTokens: 0 }, "standard.maxTokens must be at least 1, not 0."],
    [{ reading: "cloze", normalise: "token" }, 'Did you mean "tokens"?'],
  ])("%j is refused by name", (given, message) => {
    expect(() => parseExperiment({ methods: [{ name: "standard", ...given }] })).toThrow(message);
  });

  test("a label names a reading that not all methods have, and zero-shot-cot has no examples", () => {
    const methods = ["standard", { name: "standard", reading: "zero-shot-cot" }, { name: "sede", reading: "text" }];
    expect(planOf({ methods }).arms.map(({ arm }) => [arm.label, arm.shots])).toEqual([
      ["Standard (direct)", 5],
      ["Standard (zero-shot-cot)", 0],
      ["SEDE (text)", 5],
    ]);
  });
});

describe("a chain of thought", () => {
  const reading = "zero-shot-cot";

  test("is written greedily, followed by the cue, and recorded before the labels' step", async () => {
    const model = fakeModel({ write: () => " Hm. " });
    const { steps, cost, flags } = await itemOf({ reading }, model, {}, { withPrompts: true });
    expect(model.waves).toMatchObject([
      [{ kind: "generate", temperature: 0, maxTokens: 256, prompt: { prefill: "Let's think step by step:" } }],
      [{ kind: "labels", prompt: { prefill: `Let's think step by step: Hm.\n${CUE}` } }],
    ]);
    expect(steps).toMatchObject([
      { kind: "generate", text: " Hm. ", tokens: 5, ended: "stop-token", ids: [32, 72, 109, 46, 32] },
      { kind: "ask", shown: [0, 1, 2, 3], probabilities: close([1.2, 1, 1, 1].map((weight) => weight / 4.2)) },
    ]);
    expect(cost).toMatchObject({ calls: 2, generatedTokens: 5 });
    expect(flags).toEqual([]);
  });

  test.each([
    ["prefill", ` Hm.\n${CUE} B`],
    ["plain", " Hm.\n\nQuestion: Next?"],
  ])("in the %s layout, %j is stopped after its reasoning", async (layout, written) => {
    const { steps } = await itemOf({ reading }, fakeModel({ write: () => written }), { layout });
    expect(steps[0]).toMatchObject({ text: " Hm.\n", ended: "stop-string" });
    expect(Object.keys(steps[0])).not.toContain("ids");
  });

  test("that reaches maxTokens is still read, with a flag and a warning", async () => {
    const run = await runOf(planOf({ methods: [{ name: "standard", reading, maxTokens: 3 }], limit: 2 }));
    expect(run.arms[0]).toMatchObject({ outcomes: { answered: 2 }, flags: { "max-tokens": 2 } });
    expect(run.warnings).toContainEqual(expect.stringMatching(/2 of 2 answers.*cut short.*maxTokens/));
  });

  test("is sampled five times by cot-sc, which takes the mean of the distributions", async () => {
    // The first chain is sure of A. The four others lean to B.
    const model = fakeModel({
      write: ({ seed }) => ` chain ${JSON.parse(seed).at(-1)}`,
      weigh: (_, position, { prefill }) => (prefill.includes("chain 0") ? [99, 1] : [4, 6])[position],
    });
    const { steps, answer, cost } = await itemOf({ reading: "cot-sc" }, model, {
      scored: questions(1, { options: 2 }),
    });
    expect(model.waves[0].map(({ temperature }) => temperature)).toEqual(Array(5).fill(0.8));
    expect(steps).toMatchObject([
      { text: " chain 0", probabilities: close([0.99, 0.01]) },
      ...[1, 2, 3, 4].map((sample) => ({ text: ` chain ${sample}`, probabilities: close([0.4, 0.6]) })),
      { kind: "ask", probabilities: close([0.518, 0.482]), labelMass: expect.closeTo(0.28, 9) },
    ]);
    expect([answer, cost.calls]).toEqual([0, 10]);
  });

  test("has a seed for each run seed, repeat, question and sample, which methods share", async () => {
    const seeds = [];
    for (const seed of [1, 2]) {
      const methods = [{ name: "standard" }, { name: "eot", threshold: 0 }].map((method) => ({
        ...method,
        reading: "cot-sc",
        samples: 3,
      }));
      const model = fakeModel();
      await runOf(planOf({ methods, seed, repeats: 2, limit: 2 }), model);
      seeds.push(...model.waves[0].map((request) => request.seed));
    }
    expect([seeds.length, new Set(seeds).size]).toEqual([24, 24]);
  });

  test("keeps several showings of one item in step, however slowly their replies come", async () => {
    const model = fakeModel();
    const slow = {
      ...model,
      async *answer(requests) {
        for await (const reply of model.answer(requests)) yield await new Promise((give) => setTimeout(give, 1, reply));
      },
    };
    const method = { name: "sede", reading: "cot-sc", samples: 2 };
    const { steps } = await itemOf(method, slow, { scored: questions(1, { options: 8 }) }, { cache: null });
    expect(model.waves.map((wave) => wave.map(({ kind }) => kind))).toEqual(
      [8, 4, 2].flatMap((count) => [Array(count).fill("generate"), Array(count).fill("labels")]),
    );
    expect(steps.map(({ kind }) => kind)).toEqual(Array(7).fill(["generate", "generate", "ask"]).flat());
  });
});

describe("cloze", () => {
  const scored = [{ id: "q", stem: "Which?", options: ["😀😀", "abcd"], gold: 0, subject: null }];
  const model = () => fakeModel({ weigh: (_, position) => 100 * Math.exp([-10, -12][position]) });

  // The fake's tokens are UTF-16 units, and include the leading space: five for each option.
  test.each([
    ["none", -10 + 12],
    ["characters", -10 / 2 + 12 / 4],
    ["tokens", -10 / 5 + 12 / 5],
  ])("normalised by %s, the first option's log-odds are %d", async (normalise, logOdds) => {
    const { steps } = await itemOf({ reading: "cloze", normalise }, model(), { scored });
    expect(steps).toMatchObject([{ labelMass: null, logProbabilities: close([-10, -12]), optionTokens: [5, 5] }]);
    expect(Math.log(steps[0].probabilities[0] / steps[0].probabilities[1])).toBeCloseTo(logOdds, 9);
  });

  test("takes more options than there are labels, and gives no warning about label mass", async () => {
    const methods = [{ name: "standard", reading: "cloze" }];
    const run = await runOf(planOf({ methods }, { scored: questions(1, { options: 60 }) }));
    expect(run.arms[0].outcomes).toEqual({ answered: 1 });
    expect(run.warnings.join()).not.toMatch(/any label/);
  });
});

describe("text", () => {
  test("gives all the probability to the answer written, in one call that reads no labels", async () => {
    const model = { ...fakeModel({ write: () => " I think it's **C**." }), checkLabels: () => expect.unreachable() };
    expect(await itemOf({ reading: "text" }, model)).toMatchObject({
      answer: 2,
      steps: [{ kind: "generate" }, { kind: "ask", probabilities: [0, 0, 1, 0], labelMass: null }],
      cost: { calls: 1 },
    });
  });

  test("records a reply with no answer as unparsed", async () => {
    expect(await itemOf({ reading: "text" }, fakeModel({ write: () => " Don't know" }))).toMatchObject({
      outcome: "unparsed",
      answer: null,
      steps: [{ kind: "generate", text: " Don't know" }],
    });
  });
});

// What follows the prompt: maxTokens and 55 for the cue; maxTokens; all but the last token of " right q0-0".
test.each([
  ["zero-shot-cot", 256 + 55],
  ["text", 256],
  ["cloze", 10],
])("a reply to %s is cached, and reused only where it fits the context", async (reading, more) => {
  const cache = memoryCache();
  const first = fakeModel();
  const item = await itemOf({ reading }, first, {}, { cache });
  const context = textOf(first.waves[0][0].prompt).length + more;

  const fitting = fakeModel({ context });
  expect(await itemOf({ reading }, fitting, {}, { cache })).toEqual(item);
  expect(fitting.waves.flat()).toEqual([]);
  expect((await itemOf({ reading }, fakeModel({ context: context - 1 }), {}, { cache })).outcome).toBe("too-long");
});
