import { expect, test } from "vitest";
import { runInWaves } from "../../src/runner/waves.ts";

function echo(waves = []) {
  return {
    async *answer(requests) {
      waves.push(requests);
      yield* requests.map((request, index) => [index, `${request}!`]).reverse();
    },
  };
}

test("a wave waits for every task, however many steps each takes to ask again", async () => {
  const waves = [];
  const replies = [];
  const slow = async (submit) => {
    replies.push(await Promise.all([submit("a1"), submit("a2")]));
    for (let step = 0; step < 50; step++) await Promise.resolve();
    await submit("a3");
  };
  const quick = async (submit) => void (await submit(await submit(await submit("b"))));

  await runInWaves([slow, quick, async () => {}], echo(waves));
  expect(waves).toEqual([["a1", "a2", "b"], ["b!", "a3"], ["b!!"]]);
  expect(replies).toEqual([["a1!", "a2!"]]);
});

test("a task that throws ends the run", async () => {
  const failing = (submit) => submit("a").then(() => Promise.reject(new Error("Broken.")));
  await expect(runInWaves([failing], echo())).rejects.toThrow("Broken.");
});

test("a model that skips a request is an error, not a hang", async () => {
  await expect(runInWaves([(submit) => submit("a")], { async *answer() {} })).rejects.toThrow(
    /1 of 1 requests unanswered/,
  );
});
