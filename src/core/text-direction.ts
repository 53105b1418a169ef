// Keeps a user's name for a model, file or subject from turning round the English text that it is set in.

const LETTER = String.raw`\u05d0-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}`;
/** Words in a right-to-left script, such as Hebrew or Arabic, with the spaces and numbers between them. */
const RIGHT_TO_LEFT_PHRASE = new RegExp(
  String.raw`[${LETTER}](?:[\p{M}\d _.,\p{Join_Control}-]*[${LETTER}])*\p{M}*`,
  "gu",
);
const LEFT_TO_RIGHT_MARK = "\u200e";

/** Removes the invisible characters that set the direction of the text after them. */
export function withoutDirectionMarks(text: string): string {
  return text.replace(/\p{Bidi_Control}/gu, "");
}

/** For display. Also ends each right-to-left phrase, which would otherwise pull the numbers after it to its left. */
export function leftToRight(text: string): string {
  return withoutDirectionMarks(text).replace(RIGHT_TO_LEFT_PHRASE, `$&${LEFT_TO_RIGHT_MARK}`);
}
