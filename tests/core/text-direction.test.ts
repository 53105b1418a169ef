import { expect, test } from "vitest";
import { leftToRight } from "../../src/core/text-direction.ts";

test.each([
  ["an override is dropped", "a\u202eb\u2067c\u200f · 4", "abc · 4"],
  ["each Hebrew name is ended", "\u05d0 2 \u05d1 · \u05d2 (3)", "\u05d0 2 \u05d1\u200e · \u05d2\u200e (3)"],
  ["an Arabic letter keeps its vowel", "\u0628\u064e: 5", "\u0628\u064e\u200e: 5"],
  ["other scripts are unchanged", "问题 é 😀 · 4", "问题 é 😀 · 4"],
])("%s", (_name, text, shown) => {
  expect([leftToRight(text), leftToRight(shown)]).toEqual([shown, shown]);
});
