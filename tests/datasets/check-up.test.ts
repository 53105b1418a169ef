import { expect, test } from "vitest";
import { formatCheckUp } from "../../src/datasets/check-up.ts";
import { refersToOthers } from "../../src/datasets/referring-options.ts";
import { read } from "../support/datasets.ts";

test("gives option counts, positions, duplicates, referring options, and each row left out with its reason", async () => {
  const { summary } = await read(
    [
      "question,A,B,C,answer",
      "Which flies?,owl,trout,cat,A",
      "Which swims?,owl,trout,,B",
      "",
      "Which flies?,cat,owl,trout,B",
      "Which barks?,cat,cat,None of the above,C",
      "Which sings?,owl,cat,dog,F",
      ",owl,cat,dog,A",
      "Which hunts?,owl,cat,dog,A;B",
      "Which is alone?,owl,,,A",
      "Which purrs?,owl,cat,dog,",
    ].join("\n"),
  );
  expect(formatCheckUp("quiz", summary)).toEqual([
    "quiz: 5 questions with 2 (1), 3 (4) options.",
    '  Read with question "question"; options "A", "B", "C"; answer "answer" as a letter or label.',
    "  Right answers by position: 1 / 2 / 1.",
    "  Guessing scores 37.5%, and picking the longest option 50.0%.",
    "  1 question the same as an earlier one: id 3.",
    "  1 question with the same option twice: id 4.",
    '  1 question with an option that refers to others, like "none of the above": id 4.',
    "  1 question with no right answer, to be asked but not marked: id 9.",
    '  Left out, because its answer names no option: row 7 ("F").',
    "  Left out, because its question is blank: row 8.",
    '  Left out, because it has more than one right answer: row 9 ("A;B").',
    "  Left out, because it has fewer than two options: row 10.",
  ]);
});

test("a user's text cannot act on the terminal", async () => {
  const { summary } = await read([{ id: "\u001b[2J", question: "Which?", options: ["x", "x"], answer: "A" }]);
  expect(formatCheckUp("set", summary).join("")).toMatch(/id {2}\[2J/);
});

test.each([
  ["All of the above", true],
  ["none of these.", true],
  ["Both A and C", true],
  ["(a) and (b) only", true],
  ["All of the  mentioned", true],
  ["Both 1 and 2", true],
  ["Neither", true],
  ["Neither A nor B is correct", true],
  ["以上说法都不对", true],
  ["None", false],
  ["Vitamins A and C", false],
  ["All of the cells divide", false],
])("%j refers to other options: %s", (text, expected) => {
  expect(refersToOthers({ options: ["x", text] })).toBe(expected);
});
