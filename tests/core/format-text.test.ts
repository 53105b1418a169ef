import { expect, test } from "vitest";
import { withoutFlagHints } from "../../src/core/format-text.ts";

test.each([
  ["Use fewer examples (--shots), or a larger context (--context 8192).", "Use fewer examples, or a larger context."],
  ['Did you mean "a"? "winnow models" lists them all. Or give a path.', 'Did you mean "a"? Or give a path.'],
  ['It has 3 options (-1), in "winnow notes".', 'It has 3 options (-1), in "winnow notes".'],
])("the page leaves out only the command's advice: %s", (message, shown) => {
  expect(withoutFlagHints(message)).toBe(shown);
});
