import { expect, test } from "vitest";
import {  } from "../../";

// Worked by hand: each row adds the tokens after the longest start that it shares with an earlier row.
const ROWS = [
  { ids: [1, 2, 3, 4], shared: 0 },
  { ids: [1, 2, 5], shared: 2 },
  { ids: [1, 2, 3, 4], shared: 4 },
  { ids: [1, 2], shared: 2 },
  { ids: [7, 2, 3], shared: 0 },
  { ids: [1, 2, 3, 4, 6, 6], shared: 4 },
  { ids: [1, 2, 4, 4], shared: 2 },
];
const DISTINCT_PREFIXES = 4 + 1 + 3 + 2 + 2;

test("the floor counts each distinct prefix once, and tells how much of a row was there already", () => {
  const floor = new ();
  expect(ROWS.map(({ ids }) => floor.add(Int32Array.from(ids)))).toEqual(ROWS.map(({ shared }) => shared));
  expect(floor.tokens).toBe(DISTINCT_PREFIXES);
});

test("the order of the rows does not change it", () => {
  const floor = new ();
  for (const { ids } of ROWS.toReversed()) floor.add(Int32Array.from(ids));
  expect(floor.tokens).toBe(DISTINCT_PREFIXES);
});
