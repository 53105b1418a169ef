import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../../../src/core/random.ts";
import { CachedSequence } from "../../../../src/engines/webllm/inference/cached-sequence.ts";
import { ChunkSizer } from "../../../../src/engines/webllm/inference/chunk-sizer.ts";
import { selfCheck } from "../../../../src/engines/webllm/runtime/self-check.ts";
import { chooseStrategy } from "../../../../src/engines/webllm/runtime/start.ts";
import { fakeBackend, fakeBatches } from "../../../support/fake-backend.ts";
import { holds } from "../../../support/property.ts";
import { encoderFor, RANDOM_FILES } from "../../../support/tokenizers.ts";

const { tokenizer } = await encoderFor(RANDOM_FILES);
const LABELS = [..."ABCDE"].map((label) => tokenizer.encode(` ${label}`)[0]);
const [LABEL_A, LABEL_B] = LABELS;

const check = (backend, f16 = false) => selfCheck(new CachedSequence(backend), tokenizer, f16);
const raisingA = (by) => fakeBackend({ distort: (logit, id) => logit + (id === LABEL_A ? by : 0) });

test("a correct backend passes, and is rewound unless reuse is off", async () => {
  const result = await check(fakeBackend());
  expect(result).toEqual({ pieces: 0, rewind: 0, tolerance: 0.02, noise: 0, passed: true });
  expect([chooseStrategy(result, "added", true), chooseStrategy(result, "added", false)]).toEqual(["rewind", "whole"]);
});

test("noise of up to 0.14 on every logit, the most reported of healthy f16, never trips it", () =>
  holds(
    fc.array(fc.oneof(fc.double({ min: -0.14, max: 0.14, noNaN: true }), fc.constantFrom(-0.14, 0.14)), {
      minLength: 7,
    }),
    async (noise) => {
      const noisy = fakeBackend({ distort: (logit, id) => logit + noise[id % noise.length] });
      expect((await check(noisy, true)).passed).toBe(true);
    },
  ));

test("noise of that size counts as a fault in f32", async () => {
  const result = await check(raisingA(0.14));
  // One of five labels moved, so their mean moved by a fifth as much.
  expect(result.pieces).toBeCloseTo(0.14 * 0.8, 5);
  expect(chooseStrategy(result, "added", true)).toBe("largest-chunks");
});

test("a real fault is caught in f16 too", async () => {
  expect(await check(raisingA(0.5), true)).toMatchObject({ tolerance: 0.3, passed: false });
});

test.each(["no-match", "rejected", "withheld"])(
  "passing does not clear a merge kernel whose barrier is %s",
  async (barrier) => {
    expect(chooseStrategy(await check(fakeBackend()), barrier, true)).toBe("largest-chunks");
  },
);

/** Rounds to the 11 significant bits of f16. */
function f16(value) {
  const step = 2 ** (Math.floor(Math.log2(Math.abs(value) || 1)) - 10);
  return Math.round(value / step) * step;
}

/** Checks logits of about `size`. In batches, each is summed in f16 from as many terms as Llama 3.1 8B's head has. */
function checkSummingInF16(size, seed, fault = 0) {
  const random = seededRandom(String(seed));
  const raised = (logits) => logits.map((logit) => size - 3 + logit);
  const summed = (logit) => {
    const terms = Array.from({ length: 4096 }, () => random.fraction() - 0.5);
    const shift = (logit - terms.reduce((sum, term) => sum + term)) / terms.length;
    return terms.reduce((sum, term) => f16(sum + f16(term + shift)), 0);
  };
  const noisy = (logits) =>
    raised(logits).map((logit, id) => (LABELS.includes(id) ? summed(logit) + (id === LABEL_A ? fault : 0) : logit));
  const batches = fakeBatches();
  const { counting } = batches;
  const appendAndRead = counting.appendAndRead.bind(counting);
  counting.appendAndRead = async (ids) => raised(await appendAndRead(ids));
  const forward = async (pieces) => (await batches.forward(pieces)).map(noisy);
  return selfCheck(new CachedSequence(counting), tokenizer, true, { ...batches, forward });
}

test("a head that sums logits of 20 to 40 in f16 stays batched, though its noise can pass 0.3", async () => {
  const results = [];
  for (let seed = 0; seed < 42; seed++) results.push(await checkSummingInF16(20 + (seed % 21), seed));
  expect(results.filter((result) => chooseStrategy(result, "added", true) !== "batched")).toEqual([]);
  expect(Math.max(...results.map(({ batch }) => batch))).toBeGreaterThan(0.3);
});

test("a fault of 3 in such a head's batches is still caught", async () => {
  expect(chooseStrategy(await checkSummingInF16(40, 0, 3), "added", true)).toBe("rewind");
});

test("a single sequence does not get the batches' tolerance, unless it is a hybrid's", async () => {
  function checkWithLargeLogits(canRewind) {
    const backend = fakeBackend({ canRewind, distort: (logit, id) => logit + (id === LABEL_A ? 1 : 0) });
    const appendAndRead = async (ids) => (await backend.appendAndRead(ids)).map((logit) => 37 + logit);
    return check({ ...backend, appendAndRead }, true);
  }
  expect(await checkWithLargeLogits(true)).toMatchObject({ tolerance: 0.4, passed: false });
  expect(await checkWithLargeLogits(false)).toMatchObject({ tolerance: 1.6, passed: true });
});

test("noise is the largest change in a gap between logits, and a fault does not count as noise", async () => {
  const distort = (logit, id) => logit + ({ [LABEL_A]: 0.1, [LABEL_B]: -0.05 }[id] ?? 0);
  expect((await check(fakeBackend({ distort }), true)).noise).toBeCloseTo(0.15, 5);
  expect((await check(fakeBackend({ distort }))).noise).toBe(0);
});

test("a route that passes gives no measure of noise if another fails", async () => {
  const backend = raisingA(0.01);
  expect(await check({ ...backend, pop: (count) => backend.pop(count - 1) })).toMatchObject({
    passed: false,
    noise: 0,
  });
});

test("the self-check respects the cap on passes set after a lost device", async () => {
  const backend = fakeBackend();
  const result = await selfCheck(
    new CachedSequence(backend, new ChunkSizer(256, { largestChunk: 16 })),
    tokenizer,
    false,
  );
  expect([result.passed, Math.max(...backend.passes)]).toEqual([true, 16]);
});

test("a shift of all logits together is not a fault", async () => {
  expect((await check(fakeBackend({ distort: (logit) => logit + 5 }))).passed).toBe(true);
});

test("a rewind that leaves tokens behind is caught", async () => {
  const backend = fakeBackend();
  expect(await check({ ...backend, pop: (count) => backend.pop(count - 1) })).toMatchObject({
    pieces: 0,
    passed: false,
  });
});

test("a model that cannot rewind is never asked to", async () => {
  const result = await check(fakeBackend({ canRewind: false }));
  expect(result).toMatchObject({ rewind: null, passed: true });
  expect(chooseStrategy(result, "added", true)).toBe("whole");
});

test.each([
  ["batched", "all is well", () => ({})],
  ["rewind", "a fork loses its part page", ({ fork }) => ({ fork: (from, to, at) => fork(from, to, at - (at % 16)) })],
  ["rewind", "rows come back out of order", ({ forward }) => ({ forward: async (p) => (await forward(p)).reverse() })],
  ["rewind", "a shared pass throws", () => ({ forward: () => Promise.reject(new Error("unreachable")) })],
])("the strategy is %s if %s", async (strategy, _, broken) => {
  const batches = fakeBatches();
  const sequence = new CachedSequence(batches.counting);
  const result = await selfCheck(sequence, tokenizer, false, { ...batches, ...broken(batches) });
  expect(result.passed).toBe(true);
  expect(chooseStrategy(result, "added", true)).toBe(strategy);
});
