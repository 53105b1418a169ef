import { describe, expect, it } from "vitest";
import { parseLiteral } from "../../../src/datasets/files/python-literal.ts";
import { plain } from "./read-table.ts";

describe("a list or map in a cell", () => {
  it.each([
    ['["a, b", 7.0, true, null]', ["a, b", "7.0", true, null]],
    [String.raw`['it\'s', "o'clock", '\xe9\n', '\alpha', None]`, ["it's", "o'clock", "é\n", "\\alpha", null]],
    ["('a', 'b')", ["a", "b"]],
    ["['a' 'b'\n 'c']", ["a", "b", "c"]],
    ["[np.str_('a'), np.int64(2)]", ["a", "2"]],
    ["{'text': array(['a', 'b'], dtype=object), 1: False}", { text: ["a", "b"], 1: false }],
  ])("is read from %s", (text, value) => {
    expect(plain(parseLiteral(text))).toEqual(value);
  });

  it.each(["plain", "(1)", "[citation needed]", "['a'] and more", "['a', 'b'", "{'A': 1, 'A': 2}", "[1-2]"])(
    "is not seen in %s",
    (text) => {
      expect(parseLiteral(text)).toBeUndefined();
    },
  );

  it("is not parsed past 32 levels", () => {
    expect(parseLiteral("[".repeat(32) + "]".repeat(32))).toBeDefined();
    expect(parseLiteral("[".repeat(33) + "]".repeat(33))).toBeUndefined();
  });
});
