import type { Question } from "../core/question.ts";

const SOME = String.raw`(?:all|none|both|neither|any|either|each|one|two|more than one|not any|no one)`;
const OTHERS = String.raw`(?:these|those|them|the(?: \w+)? (?:above|below|following|preceding|foregoing|mentioned|others|options|choices|answers)|above)`;
const IN_WORDS = new RegExp(
  String.raw`\b${SOME} (?:of )?${OTHERS}(?: \w+){0,3}\W*$|^(?:all|none|both|neither)(?: options| answers| choices)? (?:are|is) (?:correct|true|false)\W*$|^(?:both|neither)\W*$|^(?:both|neither|options?) \(?\d\)? (?:and|nor|&) \(?\d\)?\W*$|^以上.{0,2}(?:都|均|皆|全)`,
  "i",
);
const LETTER = String.raw`\(?\b[a-j]\b\)?`;
const BY_LETTER = new RegExp(
  String.raw`^(?:(?:both|neither|either|only|options?|answers?|choices?) ){0,2}${LETTER}(?:(?:,? (?:and|or|nor|&) |, ?)${LETTER})+(?: only| both| above| (?:are|is) (?:both |all )?\w+)?\.?$`,
  "i",
);
/** In characters. Longer options are not checked. */
const MAX_LENGTH = 120;

/** Whether an option refers to others, as "all of the above" does. Reordering changes such an option's meaning. */
export function refersToOthers({ options, classes }: Pick<Question, "options" | "classes">): boolean {
  // A class such as "none of these" means the same wherever it stands.
  return !classes && options.some(isReferringOption);
}

export function isReferringOption(option: string): boolean {
  if (option.length > MAX_LENGTH) return false;
  const text = option.replace(/\s+/g, " ");
  return IN_WORDS.test(text) || BY_LETTER.test(text);
}
