// Finds the option that an answer names, in each form that an answer can take.
import type { ReferringForm } from "../answer-forms.ts";
import { splitPrefix } from "./option-labels.ts";
import { parseIfLiteral } from "./option-reader.ts";
import type { Choice } from "./parse-choices.ts";
import { isNumber, isScalar, parseFlag, textOf, type Value } from "./values.ts";

const LEAD_IN = /^(the )?(correct )?(answer|option|choice)( is)?(\b[\s:_]*|(?=\d))/i;
/** "The answer is B. It is the only metal." */
const EXPLAINED = /^((?:the )?(?:correct )?answer(?: is|:) \(?[a-z]\)?)\.\s(?![^]*\banswer)\S+ \S+ [^]+\.$/i;
const BETWEEN_ANSWERS = /\s*(?:[,;/|&+、，]|\band\b|\s)\s*/;

/** Unlabelled splits leave the answer blank, or write -1. */
export function isUnanswered(answer: Value | undefined, choices: readonly Choice[]): boolean {
  const text = textOf(answer);
  return text === "" || (/^-1(\.0+)?$/.test(text) && byText(text, choices).length === 0);
}

/** The indices of the options that the answer names: none, one or several. */
export function matchAnswer(answer: Value | undefined, choices: readonly Choice[], form: ReferringForm): number[] {
  const indices = form === "flags" ? byFlags(parseIfLiteral(answer), choices) : byReference(answer, choices, form);
  return indices.every((index) => choices[index]?.text) ? indices : [];
}

/** Like `matchAnswer`, but falls back between the label and text forms, which people mix in one file. */
export function matchAnswerLoosely(
  answer: Value | undefined,
  choices: readonly Choice[],
  form: ReferringForm,
): number[] {
  const indices = matchAnswer(answer, choices, form);
  if (form === "flags") return indices;
  const asText = matchAnswer(answer, choices, "text");
  const text = bareLabel(textOf(answer));
  // "Bad" could be the labels B, A and D, but an option with that text wins. For "AB", in capitals, the labels win.
  if (indices.length > 0) return indices.length > 1 && asText.length === 1 && /\p{Ll}/u.test(text) ? asText : indices;
  // In a file of labels or numbers, an unmatched "E" or "4" is a mistake, and is not tried as text.
  if (form !== "text" && (/^[a-z]$/i.test(text) || isNumber(text))) return [];
  return asText.length > 0 ? asText : matchAnswer(answer, choices, "label");
}

function byReference(answer: Value | undefined, choices: readonly Choice[], form: ReferringForm): number[] {
  const one = (text: string): number[] => {
    if (form === "text") return byText(text, choices);
    return form === "label" ? byLabel(text, choices) : byNumber(text, form === "from-0" ? 0 : 1);
  };
  const whole = isScalar(answer) ? one(textOf(answer)) : [];
  if (whole.length > 0) return whole;

  const list = parseIfLiteral(answer);
  const text = textOf(answer);
  let parts = text.split(form === "text" ? /[;|\n]/ : BETWEEN_ANSWERS).map((part) => part.trim());
  if (Array.isArray(list)) parts = list.map(textOf);
  else if (form === "label" && /^([A-Z]{2,10}|[a-z]{2,10})$/.test(text)) parts = text.split("");
  const found = parts.filter(Boolean).map(one);
  return found.every((indices) => indices.length > 0) ? [...new Set(found.flat())] : [];
}

/** If several options have exactly this text, the first is returned. */
function byText(text: string, choices: readonly Choice[]): number[] {
  const exact = choices.findIndex((choice) => choice.text === text);
  if (exact >= 0) return [exact];
  const loose = (some: string): string =>
    isNumber(some) ? String(Number(some)) : some.toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
  const wanted = loose(text);
  const found = choices.flatMap((choice, index) => (loose(choice.text) === wanted ? [index] : []));
  return found.length === 1 ? found : [];
}

function byLabel(text: string, choices: readonly Choice[]): number[] {
  const label = bareLabel(EXPLAINED.exec(text)?.[1] ?? text);
  for (const fold of [(some: string) => some, (some: string) => some.toLowerCase().replace(/[\s_]/g, "")]) {
    const wanted = [fold(text), fold(label)];
    const found = choices.flatMap(({ labels }, index) =>
      labels.some((own) => wanted.includes(fold(own))) ? index : [],
    );
    if (found.length > 0) return found;
  }
  if (/^[a-z]$/i.test(label)) {
    const hasLetters = choices.some(({ labels }) => labels.some((own) => /^[a-z]$/i.test(own)));
    return hasLetters ? [] : [label.toUpperCase().charCodeAt(0) - 65];
  }
  // "C. Tofu" names C only if C is tofu.
  const prefixed = splitPrefix(text.replace(LEAD_IN, ""));
  if (!prefixed?.text) return [];
  const byPlace = /\d/.test(prefixed.label) ? byNumber(prefixed.label, 1) : byLabel(prefixed.label, choices);
  return byPlace.filter((index) => byText(prefixed.text, choices.slice(index, index + 1)).length > 0);
}

function byNumber(text: string, first: number): number[] {
  const number = bareLabel(text);
  return /^\d+$/.test(number) ? [Number(number) - first] : [];
}

/** If the row has no answer value, the flags on its options are used. */
function byFlags(answer: Value | undefined, choices: readonly Choice[]): number[] {
  if (isScalar(answer)) return [];
  const flags = answer ? [...answer.values()].map(parseFlag) : choices.map(({ right }) => right ?? false);
  const fits = flags.length === choices.length && !flags.includes(null);
  return fits ? flags.flatMap((flag, index) => (flag ? index : [])) : [];
}

/** "Option (b)." gives b, and "2.0" gives 2. */
function bareLabel(text: string): string {
  if (text.length > 40) return text;
  const plain = text.normalize("NFKC").replace(LEAD_IN, "");
  return /^[\s([*]*(\w+?)(\.0+)?[\s)\].:*]*$/.exec(plain)?.[1] ?? text;
}
