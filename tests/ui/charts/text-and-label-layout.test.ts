import { expect, test } from "vitest";
import { placeLabels, spreadLabels, thinTicks } from "../../../src/ui/charts/svg/label-layout.ts";
import { printable, wrap } from "../../../src/ui/charts/svg/wrap-text.ts";

const characters = (text) => [...text].length;

test.each([
  ["one two three", 7, Infinity, ["one two", "three"]],
  ["high_school_biology", 13, Infinity, ["high_school_", "biology"]],
  ["abcdefgh", 3, Infinity, ["abc", "def", "gh"]],
  ["one two three four five", 7, 2, ["one two", "three…"]],
  ["😀😀😀", 2, Infinity, ["😀😀", "😀"]],
  ["ab", 0, Infinity, ["a", "b"]],
  ["", 5, Infinity, [""]],
])("%j wraps at %d", (text, width, maxLines, lines) => {
  expect(wrap(text, width, characters, maxLines)).toEqual(lines);
});

test("characters that XML forbids are dropped, and markup is left as text", () => {
  expect(printable("<b>a\u0000\n b\uD800\uFFFF")).toBe("<b>a b\uFFFD");
});

test("a label goes right of its point, then above, below and left, and is left out when all are taken", () => {
  const point = { x: 100, y: 50, top: 30, bottom: 70, width: 40 };
  const boxes = placeLabels(Array(5).fill(point), { x: 0, y: 0, width: 200, height: 100 });
  expect(boxes.map((box) => box && [box.x, box.y])).toEqual([[108, 43.5], [80, 15], [80, 72], [52, 43.5], null]);
});

test("a label stays inside the frame", () => {
  const [box] = placeLabels([{ x: 195, y: 50, top: 30, bottom: 70, width: 40 }], {
    x: 0,
    y: 0,
    width: 200,
    height: 100,
  });
  expect([box.x, box.y]).toEqual([160, 15]);
});

test("names at the ends of lines keep their order, a line apart and above the axis", () => {
  expect(spreadLabels([52, 10, 50], 100)).toEqual([63, 10, 50]);
  expect(spreadLabels([99, 98], 100)).toEqual([100, 87]);
});

test("ticks that would touch are left out", () => {
  const ticks = [2, 3, 5, 10, 11].map((value) => ({ value }));
  expect(thinTicks(ticks, 3).map(({ value }) => value)).toEqual([2, 5, 10]);
});
