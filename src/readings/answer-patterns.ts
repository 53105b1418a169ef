// Regular expressions that find a label in a reply, and others that rule such a match out.
import * as words from "./answer-phrases.ts";

const { ANSWER, CLOSERS, LABEL, LETTER, LINK, OPENERS } = words;
const pattern = (...parts: string[]): RegExp => new RegExp(parts.join(""), "dgimu");
const NEW_WORD = String.raw`(?<!\p{sc=Latin})`;
/** A word that makes the letter before it a part of the sentence, as in "I think" or "Let **a** be". */
const GOES_ON = String.raw`(?!(?:because|since|as|is)\b)[\p{L}\d]`;
const CLAUSE_END = String.raw`${CLOSERS}(?:$|[.,;:!。](?!\d))`;

/** In a pattern with this, the label counts only if these words are its option's text. */
const OWN_TEXT = String.raw`(?<ownText>(?:(?! is )[^\n]){1,120}?)`;
const SENTENCE_END = String.raw`(?:\.?\**$|\. )`;
/** "Answer C" or "answer choice C", with no verb or colon between. */
const BARE_LABEL = String.raw` [*(]*(?:${words.OPTION} )?[a-z]\b`;
const labelThen = (judgement: string): RegExp =>
  pattern(LETTER, String.raw`(?=${CLOSERS}(?:[.:]? [*(]*${OWN_TEXT}[*)]*)??${judgement})`);

export const STATEMENTS = [
  pattern(ANSWER, String.raw`(?!${BARE_LABEL}| would be)${LINK}{0,24}`, LABEL),
  pattern(NEW_WORD, words.CONCLUDING, String.raw`,? the (?:\w+ )?${ANSWER} would be${LINK}{1,24}`, LABEL),
  pattern(NEW_WORD, words.CHOOSING, "[ :]*", LABEL),
  labelThen(words.IS_THE_ANSWER),
  pattern(String.raw`\\boxed\{ *`, LABEL),
];
/** What may come just before an option's text, where that is given as the answer. */
export const BEFORE_TEXT = pattern(String.raw`${ANSWER}(?! [\p{L}]+ is )${LINK}{1,24}${OPENERS}`);
/** A box may hold a step of the working, so its text counts only where no label is stated. */
export const BEFORE_TEXT_OR_BOX = pattern(BEFORE_TEXT.source, String.raw`|\\boxed\{`);
/** As in "The answer is about 24 (B)." */
export const IN_BRACKETS = pattern(
  ANSWER,
  String.raw`\**(?::| is| \w+ be)(?:(?!\.\s|not )[^\n]){1,80}? \(`,
  LETTER,
  CLAUSE_END,
);
/** Weaker signs of an answer, in order of reliability. */
export const HINTS = [
  // After a statement, "the answer would be C" supposes something. "Answer C needs heat" only names an option.
  [pattern(ANSWER, String.raw`(?!${BARE_LABEL}[*)]* \p{L})${LINK}{1,24}`, LABEL)],
  [labelThen(words.IS_RIGHT), pattern(NEW_WORD, words.SUGGESTING, "[ :]*", LABEL), IN_BRACKETS],
  [pattern(String.raw`(?:^[ #]*|\b${words.CONCLUDING},? )`, LABEL, CLOSERS, "[.。]?", CLOSERS, " *$")],
];
/** A label that is emphasised in a sentence. Bold at the start of a line is more often a heading in a list. */
export const IN_SENTENCE = [
  pattern(
    String.raw`\*\*(?<=\p{L}[^\n]{2,10})`,
    LABEL,
    String.raw`\)?(?:[.):][^*\n]{1,400}\*\*|\.?\*\*(?! ${GOES_ON}))`,
  ),
  pattern(String.raw`\bis:? `, LABEL, "[.):] ", OWN_TEXT, SENTENCE_END),
  pattern(String.raw`(?:^|\bis )`, OWN_TEXT, String.raw` (?=\()`, LABEL, String.raw`\)`, SENTENCE_END),
];
/** A line such as "B. Iron", which is an answer unless it is part of a list. */
export const HEADING = pattern("^[ -]*", LABEL, String.raw`(?=\**[.):,]|\*\*| (?:-|\(|because|since))`);

// The patterns below are tested against the text just before or after a label.
export const DOUBT_BEFORE = new RegExp(
  String.raw`(?:${words.SUPPOSING}(?: that)?(?: \w+){0,2}` +
    String.raw`|\b(?:${words.RULING_OUT}(?: ${words.OPTION})?|${words.OTHER_ANSWER}|${words.LETTERED_THING})) ${OPENERS}$`,
  "iu",
);
export const DENIAL_AFTER = new RegExp(
  String.raw`^${CLOSERS}(?:\?| (?:is (?:not|wrong|incorrect|correct (?:only )?if)|isn't|cannot|can't))`,
  "i",
);
const BETWEEN_LABELS = String.raw`(?:,? ${words.CONJUNCTION} |, | ?[/&+、,;和或与] ?)(?:[Oo]ption )?`;
export const ANOTHER_AFTER = new RegExp(
  String.raw`^${CLOSERS}${BETWEEN_LABELS}${OPENERS}[A-Z]${CLOSERS}(?![\w'’*)]| (?!${words.CONJUNCTION} )[a-z])`,
);
export const ANOTHER_BEFORE = new RegExp(String.raw`(?<![\w'’])[A-Z]${CLOSERS}(?!, )${BETWEEN_LABELS}${OPENERS}$`);
/** After an option's label and text, as in "(A) Iron or (C) Tin". */
export const ANOTHER_OPTION = new RegExp(String.raw`^${CLOSERS} ${words.CONJUNCTION} ${OPENERS}[a-z][.)]`);
export const WORD_AFTER = new RegExp(`^ ${GOES_ON}`, "u");
export const CALLED_WRONG = /^.[^\p{L}\n]{0,3}[^\n.,]{0,80}?(?:\bis|[:-]) \**(?:wrong|incorrect)\b/iu;
/** "Let's check each option:", just before the first. */
export const OPENS_LIST =
  /\b(?:each|every|options|choices|statements)\b[^\n]{0,30}(?<!\bis|\bbe)[:.]\**\n[^\p{L}]*(?:option )?$/iu;
/** As in "D = m/V", and for a small letter, "f(x)" and "c/2". */
export const FORMULA_AFTER = { capital: /^(?: ?[=≈^]|_[\w{])/, small: /^(?: ?[=≈^+×/<>]|\(|_[\w{]|[²³])/ };
export const CORRECTION = new RegExp(String.raw`\b${words.CORRECTION}[^\n]{0,40}$`, "iu");
export const ENDS_AS_ANSWER = new RegExp(String.raw`${words.IS_THE_ANSWER}\.?$`, "iu");
/** Markdown and LaTeX, except the signs that keep "2*3" from becoming "23" or that separate a fraction's parts. */
export const MARKUP = /\\(?:boxed|text|textbf|mathrm)\b|\\[()[\]]|["“”$\\]|(?<!\w)\*|\*(?!\w)|(?<!\})\{|\}(?!\{)/g;
export const THINKING = String.raw`(?:think(?:ing)?|thoughts?|reasoning|scratchpad)`;
/** The start of another question, recognised by its heading or its list of options. */
export const NEXT_QUESTION = /\n[ *#]*(?:Question|Q)(?: ?\d+)?\**:|\n.{1,400}\?\n+\(?A[.)] (?<firstOption>.*)/g;
