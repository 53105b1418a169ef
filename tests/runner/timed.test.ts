import { expect, test } from "vitest";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { withTiming } from "../../src/runner/timing.ts";
import { fakeModel, memoryCache, optionsIn, planOf, questions, runOf } from "../support/runs.ts";

const TIMED = { methods: ["standard", "sede", "eot"], shots: 1, timed: true };

test("a timed run neither reads nor writes the answer cache, and shares no call between methods", async () => {
  const cache = memoryCache();
  await runOf(planOf({ ...TIMED, timed: false }), fakeModel(), { cache });
  const stored = new Map(cache.entries);
  const model = fakeModel();
  const run = await runOf(planOf(TIMED), model, { cache });

  // Twenty questions of four options, on which EoT never sees a clear lead: 1, 3 and 3 calls each.
  expect(model.waves.flat()).toHaveLength(20 * 7);
  expect([...cache.entries].filter(([key, reply]) => stored.get(key) !== reply)).toEqual([]);
  expect((await verifyRun(run)).problems).toEqual([]);
});

test("the model forgets its prompts before each method's turn, and a turn has one method's requests", async () => {
  const model = fakeModel();
  await runOf(planOf({ ...TIMED, limit: 3 }), { ...model, forget: () => model.waves.push("forget") });
  const widths = (wave) => (wave === "forget" ? wave : wave.map(({ prompt }) => optionsIn(prompt).length).join(""));
  expect(model.waves.map(widths).join(" ")).toBe("forget 444 forget 222222 222 forget 444 333 222");
});

test("an untimed run keeps the model's prompts", async () => {
  const model = fakeModel();
  await runOf(planOf({ ...TIMED, timed: false }), { ...model, forget: () => model.waves.push("forget") });
  expect(model.waves).not.toContain("forget");
});

test("timing changes no answer", async () => {
  const answers = async (timed) => {
    const model = fakeModel({
      weigh: (text, position) => 1 + ((text.length + 2 * position + Number(text.at(-3))) % 5 || 0),
    });
    const { arms } = await runOf(planOf({ ...TIMED, timed }), model);
    return arms.map(({ items }) => items.map(({ answer, steps }) => ({ answer, steps })));
  };
  expect(await answers(true)).toEqual(await answers(false));
});

test("a timed run that is stopped between two methods' turns counts the same questions for all", async () => {
  const stopper = new AbortController();
  let turns = 0;
  // The fifth turn is SEDE's at the second cohort, which Standard has finished.
  const model = { ...fakeModel(), forget: () => ++turns === 5 && stopper.abort() };
  const run = await runOf(planOf(TIMED, { scored: questions(60) }), model, { signal: stopper.signal });
  expect(run.status).toBe("stopped");
  expect(run.rows.map(({ items, cost }) => [items, cost.calls])).toEqual([
    [8, 8],
    [8, 24],
    [8, 24],
  ]);
});

test("the clock counts the model's time and not its caller's, including the time before a refusal", async () => {
  let now = 0;
  const answer = { kind: "labels", work: { computedTokens: 1, passes: 1, seconds: 0 } };
  const model = {
    async *answer() {
      for (const [index, reply] of [{ kind: "too-long" }, answer, answer].entries()) {
        now += 1000 * 2 ** index;
        yield [index, reply];
      }
    },
  };
  const seconds = [];
  for await (const [, reply] of withTiming(model, () => now).answer([])) {
    seconds.push(reply.work?.seconds);
    now += 60_000;
  }
  expect(seconds).toEqual([undefined, 3, 4]);
});
