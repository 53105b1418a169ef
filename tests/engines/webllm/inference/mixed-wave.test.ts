import fc from "fast-check";
import { expect, test } from "vitest";
import { fakeBackend } from "../../../support/fake-backend.ts";
import { expected, idModel, labels, repliesOf, scoring, writing } from "../../../support/id-model.ts";
import { holds } from "../../../support/property.ts";

function modelOn(...parts) {
  const model = idModel(...parts);
  return (...requests) => repliesOf(model, requests);
}

const ids = fc.array(fc.nat(2), { minLength: 1, maxLength: 5 });
const request = fc.oneof(
  ids.map(labels),
  fc.tuple(ids, fc.array(ids, { minLength: 1, maxLength: 4 })).map((given) => scoring(...given)),
  fc.tuple(ids, fc.integer({ min: 1, max: 5 })).map((given) => writing(...given)),
);
const distort = (logit, id) => logit + (id % 7);

test.each([
  ["rewind", { maxChunk: 3 }],
  ["whole", { maxChunk: 3, canRewind: false }],
  ["largest-chunks", { maxChunk: 10, canRewind: false, distort }],
])("with the %s strategy, mixed requests get what each would get alone", (strategy, backend) =>
  holds(fc.array(fc.array(request, { maxLength: 6 }), { maxLength: 2 }), async (waves) => {
    const answer = modelOn(fakeBackend(backend), strategy);
    for (const wave of waves) {
      const replies = await answer(...wave);
      expect(replies).toMatchObject(wave.map(expected));
      expect(replies.filter(({ unreliable }) => unreliable)).toEqual([]);
    }
  }),
);

test("under largest-chunks, whatever outgrows one pass is marked", async () => {
  const backend = fakeBackend({ maxChunk: 4, distort });
  const answer = modelOn(backend, "largest-chunks");
  expect(await answer(writing([1, 2, 3], 4))).toMatchObject([{ unreliable: true }]);
  expect(backend.passes).toEqual([3, 4, 1, 1]);
  const replies = await answer(scoring([1, 2, 3], [[1, 1]]), scoring([1, 2, 3], [[1, 1, 1], [2]]));
  expect(replies.map(({ unreliable }) => unreliable)).toEqual([undefined, true]);
});

test("continuations share their context, and any prefix that they have in common", async () => {
  const backend = fakeBackend();
  await modelOn(backend)(scoring([9, 9, 9, 9], [[1, 2, 3], [5], [6, 7], [1, 2, 4]]));
  expect(backend.passes).toEqual([4, 1, 1, 1]);
});

test("of a wave's chains, the last is still cached for its labels, and each other is computed again in one pass", async () => {
  const backend = fakeBackend();
  const answer = modelOn(backend);
  const [first, second] = await answer(writing([9, 9, 1], 4), writing([9, 9, 2], 4));
  expect(backend.passes.splice(0)).toEqual([3, 1, 1, 1, 1, 1, 1, 1]);
  await answer(labels([9, 9, 1, ...first.ids, 7]), labels([9, 9, 2, ...second.ids, 7]));
  expect(backend.passes).toEqual([2, 6]);
});

test("a request must fit with all that follows its prompt, or nothing of it is computed", async () => {
  const backend = fakeBackend();
  const answer = modelOn(backend, "rewind", 6);
  const refused = await answer(writing([1, 2], 2, 3), scoring([1, 2], [[1], [1, 2, 3, 4, 5, 6]]));
  expect(refused.map(({ kind }) => kind)).toEqual(["too-long", "too-long"]);
  expect(refused[0].message).toMatch(/has 2 tokens, what follows it needs 5 more, and the context holds 6.*maxTokens/);
  expect(backend.passes).toEqual([]);
  const findFitting = await answer(writing([1, 2], 2, 2), scoring([1, 2], [[1, 2, 3, 4, 5]]));
  expect(findFitting.map(({ kind }) => kind)).toEqual(["generate", "continuations"]);
});
