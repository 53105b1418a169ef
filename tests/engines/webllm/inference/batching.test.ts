import fc from "fast-check";
import { expect, test } from "vitest";
import { range, sum } from "../../../../src/core/lists.ts";
import { pagesToAllocate } from "../../../../src/engines/webllm/inference/kv-cache-size.ts";
import { fakeBatches } from "../../../support/fake-backend.ts";
import { expected, idModel, labels, repliesOf, scoring, writing } from "../../../support/id-model.ts";
import { holds } from "../../../support/property.ts";

const row = (id, length) => Array(length).fill(id);
const computed = (replies) => sum(replies.map(({ work }) => work.computedTokens));

/** Runs of one id, so that prompts part at every place in a page, and on its edge. */
const prompt = fc
  .array(fc.tuple(fc.nat(1), fc.constantFrom(1, 7, 8, 15, 16, 17)), { minLength: 1, maxLength: 4 })
  .map((runs) => runs.flatMap(([id, length]) => row(id, length)));
const ending = fc.array(fc.nat(1), { minLength: 1, maxLength: 6 });
const request = fc.oneof(
  { arbitrary: prompt.map(labels), weight: 3 },
  fc.tuple(prompt, fc.array(ending, { minLength: 1, maxLength: 3 })).map((given) => scoring(...given)),
  fc.tuple(prompt, fc.integer({ min: 1, max: 6 })).map((given) => writing(...given)),
);
const limits = fc.record({
  maxChunk: fc.constantFrom(5, 32, 256),
  maxBatch: fc.integer({ min: 1, max: 5 }),
  // The context below takes five pages, and one to copy from.
  pages: fc.constantFrom(6, 7, 12, 100),
});

test("however small the cache and the passes, each request gets what it would get alone", () =>
  holds(fc.array(fc.array(request, { maxLength: 8 }), { maxLength: 3 }), limits, async (waves, limits) => {
    const backend = fakeBatches(limits);
    const model = idModel(backend, "batched", 80);
    const replies = [];
    for (const wave of waves) replies.push(...(await repliesOf(model, wave)));
    expect(replies).toMatchObject(waves.flat().map(expected));
    expect(computed(replies)).toBe(sum(backend.passes.flat()));
    expect(sum(replies.map(({ work }) => work.passes))).toBe(backend.passes.length);
  }));

test("while there is room, no node of the prompts' trie is computed twice, in a wave or between waves", () =>
  holds(fc.array(fc.array(prompt, { maxLength: 8 }), { maxLength: 3 }), async (stems) => {
    // Closed with a token of its own, so that no prompt is another's prefix.
    let last = 10;
    const waves = stems.map((wave) => wave.map((ids) => [...ids, last++]));
    const backend = fakeBatches();
    const model = idModel(backend, "batched");
    for (const wave of waves) await repliesOf(model, wave.map(labels));
    const nodes = new Set(waves.flat().flatMap((ids) => ids.map((_, end) => ids.slice(0, end + 1).join())));
    expect(sum(backend.passes.flat())).toBe(nodes.size);
  }));

test("suffixes wait for their prefix, and then share a pass", async () => {
  const backend = fakeBatches();
  const prompts = range(5).map((id) => [...row(9, 40), ...row(id, 6)]);
  await repliesOf(idModel(backend, "batched"), prompts.map(labels));
  expect(backend.passes).toEqual([[46], [6, 6, 6, 6]]);
});

test("chains are decoded together, and are still there for their labels", async () => {
  const backend = fakeBatches();
  const model = idModel(backend, "batched");
  const prompts = range(3).map((id) => [id, 9]);
  const chains = await repliesOf(
    model,
    prompts.map((ids) => writing(ids, 3)),
  );
  expect(backend.passes.splice(0)).toEqual([row(2, 3), row(1, 3), row(1, 3)]);
  await repliesOf(
    model,
    prompts.map((ids, index) => labels([...ids, ...chains[index].ids, 7])),
  );
  expect(backend.passes).toEqual([row(2, 3)]);
});

test("continuations take two passes, not one for each token", async () => {
  const backend = fakeBatches();
  await repliesOf(idModel(backend, "batched"), [scoring([9, 9], [[1, 2, 3, 4], [5], [6, 7, 8], [1, 2, 5, 6]])]);
  expect(backend.passes).toEqual([[5], [1, 2]]);
});

test("examples and stems outlive the options that go through a small cache", async () => {
  const backend = fakeBatches({ pages: 24 });
  const model = idModel(backend, "batched", 256);
  const wave = (round) =>
    range(4).flatMap((stem) =>
      range(3).map((order) => labels([...row(9, 96), ...row(stem, 32), ...row(10 * round + order, 32)])),
    );
  expect(computed(await repliesOf(model, wave(1)))).toBe(96 + 4 * 32 + 12 * 32);
  for (const round of [2, 3, 4]) expect(computed(await repliesOf(model, wave(round)))).toBe(12 * 32);
});

test("a large cache is filled only to 12,288 tokens, or twice the longest prompt", async () => {
  async function peakTokens(length, count) {
    const backend = fakeBatches({ pages: 2000, maxChunk: 1024 });
    const prompts = range(count).map((id) => labels(row(id, length)));
    await repliesOf(idModel(backend, "batched", 8192), prompts);
    return 16 * backend.counting.peakPages;
  }
  expect([await peakTokens(1024, 14), await peakTokens(8000, 3)]).toEqual([12_288, 16_000]);
});

test("a model with a large KV cache per token gets little more than its context", () => {
  const KiB = 1024;
  expect([32 * KiB, 128 * KiB, 512 * KiB].map((bytes) => 16 * pagesToAllocate(4096, bytes))).toEqual([
    12_288, 6144, 4608,
  ]);
  expect(pagesToAllocate(4096, 512 * KiB, 0)).toBe(4096 / 16 + 1);
});

test("prompts are tokenised, and replies yielded, while the GPU runs a pass", async () => {
  const backend = fakeBatches();
  let busy = false;
  const overlapping = { prompts: 0, replies: 0 };
  async function forward(pieces) {
    busy = true;
    await new Promise(setImmediate);
    return backend.forward(pieces).finally(() => (busy = false));
  }
  const model = idModel({ ...backend, forward }, "batched", 4096, () => (overlapping.prompts += Number(busy)));
  for await (const reply of model.answer(range(200).map((id) => labels([id]))))
    overlapping.replies += Number(busy && !!reply);
  // All but those taken before the first pass, and those of the last.
  expect(overlapping).toEqual({ prompts: 200 - 16, replies: 200 - 8 });
});

test("stopping yields what was computed, and leaves the cache usable", async () => {
  const backend = fakeBatches({ maxBatch: 2, pages: 4 });
  const stop = new AbortController();
  const forward = (pieces) => backend.forward(pieces).finally(() => stop.abort(new Error("Stopped.")));
  const model = idModel({ ...backend, forward }, "batched", 48);
  const wave = [labels([1]), writing([2], 20), labels([3])];
  const answered = [];
  await expect(async () => {
    for await (const [index] of model.answer(wave, stop.signal)) answered.push(index);
  }).rejects.toThrow("Stopped.");
  expect(answered).toEqual([0]);
  const again = [...wave, labels(row(5, 48))];
  expect(await repliesOf(model, again)).toMatchObject(again.map(expected));
});

test("one invalid row of logits withholds every reply of its pass", async () => {
  const backend = fakeBatches();
  const forward = async (pieces) => (await backend.forward(pieces)).with(1, Float32Array.of(NaN, 1));
  const replies = idModel({ ...backend, forward }, "batched").answer([labels([1]), labels([2])]);
  await expect(replies.next()).rejects.toThrow(/non-finite logits/);
});
