// Compares written answers to questions that have no options.

const NUMBER = String.raw`-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:/\d+)?|-?\.\d+`;
const NUMBER_AND_UNIT = new RegExp(
  String.raw`^(?:about |approximately )?(${NUMBER})(?!.*π)(?: ?[%°]?[\p{L}/ ]*)$`,
  "u",
);
/** "3 million" is not 3, nor "2x" 2. */
const IS_NO_UNIT = /\d(?: ?(?:dozen|hundred|thousand|[a-z]+illion)|[a-cnx-z]\b)/;
/** From this many words, an answer with one number is read as that number. "Apollo 11" stays a name. */
const SENTENCE = 4;

/** Normalises an answer: a number to its value, and text by dropping case, articles and punctuation. */
export function canonicalAnswer(answer: string): string {
  const plain = answer
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\\(?:d|t)?frac\{(\d+)\}\{(\d+)\}/g, "$1/$2")
    .replaceAll("\\sqrt", "√")
    .replace(/\\pi\b/g, "π")
    .replace(/\\[a-z]+|[\\{}*\p{Sc}]/gu, "")
    .replaceAll("−", "-")
    .replace(/^.*=/, "")
    .replace(/^[\s"'(:]+|[\s"').!]+$/g, "");
  const numbers = plain.match(new RegExp(NUMBER, "g")) ?? [];
  const inSentence = numbers.length === 1 && plain.split(/\s+/).length >= SENTENCE ? numbers[0] : undefined;
  const number = IS_NO_UNIT.test(plain) ? undefined : (NUMBER_AND_UNIT.exec(plain)?.[1] ?? inSentence);
  if (number === undefined)
    return (plain.replace(/\b(?:an?|the) /g, "").match(/[\p{L}\p{M}\p{N}]+|[-+^/<>√]/gu) ?? []).join(" ");

  const [above = "", below = "1"] = number.replaceAll(",", "").split("/");
  // A long whole number would lose digits as a float.
  return /^-?\d+$/.test(above) && below === "1" ? String(BigInt(above)) : String(Number(above) / Number(below));
}

export function isSameAnswer(one: string, other: string): boolean {
  return canonicalAnswer(one) === canonicalAnswer(other);
}
