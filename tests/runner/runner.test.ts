import { describe, expect, test } from "vitest";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { fakeModel, memoryCache, planOf, questions, runOf, textOf } from "../support/runs.ts";

const armOf = (run, method) => run.arms.find((arm) => arm.method === method);
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const fickle = () => fakeModel({ weigh: (text, position) => 2 + Math.sin(total([...Buffer.from(text)]) + position) });

test.each(["prefill", "chat", "plain"])(
  "a model that knows is right under every method, in the %s layout",
  async (layout) => {
    const run = await runOf(planOf({ layout, options: ["+0", 2, "-1"], repeats: 2 }, { shuffle: true }));
    expect(run.arms.map(({ accuracy }) => accuracy)).toEqual(Array(24).fill(1));
  },
);

test("every step is recorded, with examples cut to the options shown", async () => {
  const run = await runOf(
    planOf({ methods: ["eot"], limit: 1, shots: 2 }),
    fakeModel({ weigh: (text) => 10 + Number(text.at(-1)) }),
    { withPrompts: true },
  );
  const [{ steps, answer, cost }] = run.arms[0].items;

  expect(steps.map(({ round, shown }) => [round, shown])).toEqual([
    [0, [0, 1, 2, 3]],
    [1, [1, 2, 3]],
    [2, [2, 3]],
  ]);
  expect(steps[2]).toMatchObject({
    kind: "ask",
    probabilities: [expect.closeTo(0.48), expect.closeTo(0.52)],
    labelMass: expect.closeTo(0.25),
  });
  expect(steps.map(({ prompt }) => prompt.match(/^[A-D]\. /gm).length)).toEqual([12, 9, 6]);
  expect(answer).toBe(3);
  expect(cost).toMatchObject({ calls: 3, promptTokens: total(steps.map(({ prompt }) => prompt.length)) });
  expect(run.demonstrations).toHaveLength(2);
  expect(run.demonstrationSets.map(({ optionCount }) => optionCount)).toEqual([2, 3, 4]);
});

test("all arms of a cohort share three waves, and EoT's first round is Standard's call", async () => {
  const model = fakeModel();
  const run = await runOf(planOf({ methods: ["standard", "eot", "sede"], limit: 5 }), model);
  expect(model.waves.map((wave) => wave.length)).toEqual([5 * (1 + 2), 5 * (1 + 1), expect.any(Number)]);
  expect(run.arms.map(({ cost }) => cost.calls)).toEqual([5, 15, 15]);
  expect(run.cost.calls).toBe(35);
  expect(run.cost.computedTokens).toBe(total(model.waves.flat().map(({ prompt }) => textOf(prompt).length)));
});

test("adding methods and questions changes no earlier item", async () => {
  const small = await runOf(planOf({ methods: ["debias"], limit: 3 }), fickle());
  const large = await runOf(planOf({ limit: 20 }), fickle());
  expect(armOf(large, "debias").items.slice(0, 3)).toEqual(small.arms[0].items);
});

test("each round is reported as it ends, before the item is done", async () => {
  const seen = [];
  await runOf(planOf({ methods: ["eot"], limit: 1 }), fakeModel(), {
    onItem: ({ item }) => seen.push([item.outcome, item.steps.length]),
  });
  expect(seen).toEqual([
    ["pending", 1],
    ["pending", 2],
    ["answered", 3],
  ]);
});

test("a stopped run counts whole cohorts only, so the questions that EoT ends first do not inflate its accuracy", async () => {
  const stop = new AbortController();
  // Sure and right on even questions; unsure and wrong on odd ones.
  const model = fakeModel({ weigh: (text) => (text.startsWith("right") ? (/[02468]-/.test(text) ? 90 : 0.9) : 1) });
  const plan = planOf({ methods: ["standard", "eot"] }, { scored: questions(50) });
  // The first cohort takes three waves.
  const run = await runOf(plan, model, {
    signal: stop.signal,
    afterWave: async () => model.waves.length === 4 && stop.abort(),
  });

  const [standard, eot] = run.arms;
  expect(eot.accuracy).toBe(standard.accuracy);
  expect(run.arms.map(({ items, uncounted }) => [items.length, uncounted.length])).toEqual([
    [8, 42],
    [8, 42],
  ]);
  expect(new Set(eot.uncounted.map(({ outcome }) => outcome))).toEqual(new Set(["answered", "pending"]));
  expect(await verifyRun(run)).toMatchObject({ items: 16, problems: [] });
});

describe("the answer cache", () => {
  test("serves a larger context, but gives a smaller one no reply that would not fit it", async () => {
    const cache = memoryCache();
    const plan = () => planOf({ methods: ["standard"] });
    await runOf(plan(), fakeModel({ context: 4096 }), { cache });
    expect((await runOf(plan(), fakeModel({ context: 8192 }), { cache })).cost).toMatchObject({
      calls: 20,
      computedTokens: 0,
    });
    expect((await runOf(plan(), fakeModel({ context: 128 }), { cache })).arms[0].outcomes).toEqual({ "too-long": 20 });
  });

  test("makes a second run identical, with no model calls", async () => {
    const cache = memoryCache();
    const first = await runOf(planOf(), fickle(), { cache });
    const second = await runOf(planOf(), fickle(), { cache });
    expect(second.arms).toEqual(first.arms);
    expect(second.cost).toMatchObject({
      calls: first.cost.calls,
      promptTokens: first.cost.promptTokens,
      computedTokens: 0,
      passes: 0,
    });
  });

  test("is not shared between models", async () => {
    const cache = memoryCache();
    const first = await runOf(planOf(), fickle(), { cache });
    const second = await runOf(planOf(), { ...fickle(), identity: "another" }, { cache });
    expect(second.cost.computedTokens).toBe(first.cost.computedTokens);
  });

  test("switched off, leaves every call to the model and changes no item", async () => {
    const run = await runOf(planOf(), fickle(), { cache: null });
    expect(run.cost.computedTokens).toBe(run.cost.promptTokens);
    expect(run.arms).toEqual((await runOf(planOf(), fickle())).arms);
  });

  test("keeps what a failed wave had answered, and running again gives the undisturbed result", async () => {
    const cache = memoryCache();
    const failing = {
      ...fickle(),
      async *answer(requests) {
        yield* fickle().answer(requests.slice(0, 7));
        throw new Error("The GPU failed.");
      },
    };
    await expect(runOf(planOf(), failing, { cache })).rejects.toThrow("The GPU failed.");
    expect(cache.entries.size).toBe(7);
    expect((await runOf(planOf(), fickle(), { cache })).arms).toEqual((await runOf(planOf(), fickle())).arms);
  });

  test("never holds an unreliable reply, whose item is flagged", async () => {
    const cache = memoryCache();
    const run = await runOf(planOf({ limit: 2 }), fakeModel({ extra: { unreliable: true } }), { cache });
    expect(cache.entries.size).toBe(0);
    expect(run.arms[0].items[0].flags).toEqual(["unreliable"]);
    expect(run.warnings).toContainEqual(expect.stringMatching(/8 of 8 answers may be corrupt/));
  });

  test("ends the run if it cannot be written", async () => {
    const cache = { ...memoryCache(), putAnswers: () => Promise.reject(new Error("Full.")) };
    await expect(runOf(planOf(), fakeModel(), { cache })).rejects.toThrow("Full.");
  });
});

describe("an item that cannot be answered", () => {
  test("because it is too long counts as wrong, and the run continues", async () => {
    const scored = questions(4).map((question, index) =>
      index === 0 ? { ...question, stem: "x".repeat(2000) } : question,
    );
    const run = await runOf(planOf({}, { scored }), fakeModel({ context: 2000 }));
    for (const arm of run.arms) expect(arm).toMatchObject({ accuracy: 0.75, outcomes: { answered: 3, "too-long": 1 } });
    expect(run.warnings).toContainEqual(
      expect.stringMatching(/4 of 16 answers missing \(too-long\).*Too long for the fake/),
    );
  });
});

test("past 52 options, every method still answers", async () => {
  const run = await runOf(planOf({ shots: 0 }, { scored: questions(2, { options: 53 }) }));
  expect(run.arms.map(({ items }) => items.map(({ outcome }) => outcome))).toEqual(
    Array(4).fill(["answered", "answered"]),
  );
});

test("questions with no right answer are answered but not marked", async () => {
  const scored = questions(3).map((question) => ({ ...question, gold: null }));
  const [arm] = (await runOf(planOf({}, { scored }))).arms;
  expect([arm.accuracy, arm.items.map(({ answer }) => answer).sort()]).toEqual([null, [0, 1, 2]]);
});

test.each([
  [["sede"], 2],
  [["sede", "standard"], 9],
])("labels are checked first: for %j, %i of them", async (methods, count) => {
  const model = fakeModel();
  model.checkLabels = ({ labels }) => {
    throw new Error(`${labels.length} labels`);
  };
  const scored = [...questions(30), ...questions(1, { prefix: "wide", options: 9 })];
  await expect(runOf(planOf({ methods }, { scored }), model)).rejects.toThrow(`${count} labels`);
  expect(model.waves).toEqual([]);
});

test.each([
  [10, true],
  [15, false],
])("with a label mass of 4 x %i%, a warning is %s", async (weight, warned) => {
  const { warnings } = await runOf(planOf({ methods: ["standard"] }), fakeModel({ weigh: () => weight }));
  expect(warnings.some((warning) => warning.includes("under 0.5"))).toBe(warned);
});
