import { expect, test } from "vitest";
import { times } from "../../src/core/lists.ts";
import { seededRandom } from "../../src/core/random.ts";
import { hasUnevenAnswers } from "../../src/datasets/answer-positions.ts";
import { nearCopyFinder, withoutRepeats } from "../../src/datasets/duplicates.ts";

/** The first option is right. */
const question = (stem, options = "iron oak ash elm", gold = 0) => ({
  id: "",
  stem,
  options: options.split(" "),
  gold,
  subject: null,
});
const isRepeat = (one, other) => withoutRepeats([one, other]).length === 1;

test.each([
  ["Which is a metal?", "which is a  metal"],
  ["Which is a metal?", "12. Which is a metal?"],
  ["(3) Which is a metal?", "Q7: Which is a metal?"],
  ["Question 4 - Which is a well-known metal?", "Which is a “well known” metal…"],
  ["12 - Which is a metal?", "Problem 3: Which is a metal?"],
  ["1.2. Which is a metal?", "Q1.Which is a metal?"],
  ['Who wrote "1984" in 1947-1948?', "Who wrote “1984” in 1947–1948?"],
  ["哪个是金属？", "哪个是金属"],
])("%j repeats %j", (one, other) => expect(isRepeat(question(one), question(other))).toBe(true));

test.each([
  ["What is 1.5 + 2?", "What is 15 + 2?"],
  ["What is x - y?", "What is x y?"],
  ["What is 3 * 2?", "What is 3 / 2?"],
  ["What is -3?", "What is 3?"],
  ["3 apples cost what?", "4 apples cost what?"],
  ["1.5 litres weigh what?", "2.5 litres weigh what?"],
  ["3:4 is what?", "5:4 is what?"],
])("%j does not repeat %j", (one, other) => expect(isRepeat(question(one), question(other))).toBe(false));

test("a repeat may differ in one wrong option, unless its stem has several right answers", () => {
  const copies = ["iron oak ash", "iron oak yew", "iron fir box"].map((options) => question("Which?", options));
  expect(withoutRepeats(copies)).toEqual([copies[0], copies[2]]);
  expect(withoutRepeats([...copies, question("Which?", "tin oak ash")])).toHaveLength(4);
});

test("questions about punctuation, and those with no right answer, are all kept", () => {
  expect(isRepeat(question("Which fits?", "It's Its Its'"), question("Which fits?", "It's Its Its'", 1))).toBe(false);
  expect(isRepeat(question("Which?", undefined, null), question("Which?", undefined, null))).toBe(false);
});

test("options that are only punctuation, and right answers, tell questions apart", () => {
  expect(isRepeat(question("Which ends it?", "? !"), question("Which ends it?", ". ,"))).toBe(false);
  expect(isRepeat(question("Which?"), question("Which?", undefined, 1))).toBe(false);
});

test.each([
  ["its own stem, and all wrong options new", "Which is a metal?", "iron a b c", true],
  ["a general stem, and one wrong option new", "Which is true?", "iron oak ash yew", true],
  ["a general stem, and one wrong option more", "Which is true?", "iron oak ash elm yew", true],
  ["a general stem, and two wrong options new", "Which is true?", "iron oak fir yew", false],
  ["a general stem, and another right answer", "Which is true?", "oak iron ash elm", false],
])("a question with %s", (_, stem, options, expected) => {
  const scored = [question("Which is a metal?"), question("Which is true?"), question("Which is true?", "p q r s")];
  const other = question(stem, options);
  expect(nearCopyFinder([...scored, other])(scored)(other)).toBe(expected);
});

test("an example can be a near copy of an unlabelled question", () => {
  const [scored, example] = [question("Which is a metal?", "oak iron yew", null), question("Which is a metal")];
  expect(nearCopyFinder([scored, example])([scored])(example)).toBe(true);
});

const withAnswers = (counts) =>
  counts.flatMap((count, gold) => times(count, () => question("", counts.join(" "), gold)));

test.each([
  [[10, 0], true],
  [[9, 0], false],
  [[55, 15, 15, 15], true],
  [[33, 33, 34, 0], true],
  [[6, 2, 1, 3], false],
  [[3000, 2400, 2400, 2200], false],
])("right answers at %j are grossly uneven: %s", (counts, expected) => {
  expect(hasUnevenAnswers(withAnswers(counts))).toBe(expected);
});

test("a fair set is seldom taken for an uneven one", () => {
  const random = seededRandom("positions");
  const uneven = times(2000, () => hasUnevenAnswers(times(20, () => question("", undefined, random.below(4)))));
  expect(uneven.filter(Boolean).length).toBeLessThan(20);
});
