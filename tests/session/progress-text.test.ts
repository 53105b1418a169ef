import { expect, test } from "vitest";
import { createProgressFormatter } from "../../src/session/progress-text.ts";

function formatter() {
  const format = createProgressFormatter();
  return (done, computedTokens, seconds, { expected, minutes } = {}) =>
    format({
      kind: "record",
      record: {
        id: "a",
        environment: { models: [{}] },
        experiment: { minutes },
        progress: { done, total: 400, expected },
        cost: { calls: done, computedTokens, seconds },
      },
    }).text;
}

test("the time left goes by the answers that were computed, and not by those from the cache", () => {
  const at = formatter();
  at(0, 0, 0);
  at(200, 0, 1);
  // 20 answers took 4 s, and 180 are left.
  expect(at(220, 1000, 5)).toBe("220 of 400 answers, 220 calls so far, 250 tokens a second, about 36 s left");
  // A run that stops early goes by its forecast, or by its time limit if that comes first.
  expect(at(220, 1000, 5, { expected: 270 })).toContain("about 10 s left");
  expect(at(220, 1000, 5, { expected: 270, minutes: 0.2 })).toContain("about 7 s left");
});

test("a resumed run that counts its work from zero still gives its speed", () => {
  const at = formatter();
  at(200, 50_000, 3000);
  at(200, 0, 1);
  expect(at(220, 1000, 5)).toContain("250 tokens a second, about 36 s left");
});

test("a speed below one token a second is not rounded to none", () => {
  const at = formatter();
  at(0, 0, 0);
  expect(at(0, 300, 1000)).toContain(", 0.3 tokens a second");
});
