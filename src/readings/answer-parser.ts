// Finds the answer in a written reply, and returns none rather than guess.
import { at, range } from "../core/lists.ts";
import * as patterns from "./answer-patterns.ts";
import { labelsAsLetters } from "./labels-as-letters.ts";
import { LETTERS, takeLabels } from "./prompts/labels.ts";

/** How many characters on either side of a label are examined. */
const CONTEXT = 200;

/** A place in the reply that may give the answer. */
interface Mention {
  /** Null for an answer that is not one of the options, or is several. */
  option: number | null;
  position: number;
}

interface Labels {
  letters: readonly string[];
  /** Set if the reply's labels were rewritten as letters: where they are. */
  positions?: ReadonlySet<number>;
}

/** The index of the option that a reply answers with. Null for no answer, several, or an option that was not shown. */
export function parseAnswer(reply: string, options: readonly string[], allLabels = LETTERS): number | null {
  const written = withoutThinking(reply).normalize("NFKC").replaceAll("\r", "").trim();
  if (options.length > LETTERS.length) return parseAmongMany(written, options);
  const { text, positions } =
    allLabels[0] === LETTERS[0] ? { text: written } : labelsAsLetters(written, options, allLabels);
  const labels = { letters: takeLabels(LETTERS, options.length), positions };
  const shown = options.map(normalise);
  // A model may go on to write a question of its own, and answer that.
  const isNew = ({ groups }: RegExpExecArray): boolean =>
    !normalise(groups?.firstOption ?? "").startsWith(shown[0] ?? "");
  const end = [...text.matchAll(patterns.NEXT_QUESTION)].find(isNew)?.index ?? -1;
  const own = end < 0 ? undefined : answerIn(text.slice(0, end), shown, labels);
  if (own !== undefined || (end >= 0 && text.includes("\nOptions:", end))) return own ?? null;
  return answerIn(text, shown, labels) ?? null;
}

/** There are too few letters for all the options, so only those whose number or text is in the reply are considered. */
function parseAmongMany(reply: string, options: readonly string[]): number | null {
  const said = normalise(reply);
  const byText = range(options.length).filter((option) => said.includes(normalise(at(options, option))));
  const byNumber = (reply.match(/\d+/g) ?? [])
    .map((number) => Number(number) - 1)
    .filter((option) => option in options);
  // The last to be mentioned are the likeliest answers.
  const mentioned = [...new Set([...byText, ...byNumber].reverse())].slice(0, LETTERS.length).sort((a, b) => a - b);
  const texts = mentioned.map((option) => at(options, option));
  const found = parseAnswer(
    reply,
    texts,
    mentioned.map((option) => String(option + 1)),
  );
  return mentioned[found ?? -1] ?? null;
}

/** Removes thinking blocks. The opening tag may be in the prompt, and a truncated reply has no closing tag. */
function withoutThinking(reply: string): string {
  const opening = String.raw`(?:[<[◁]${patterns.THINKING}[>\]▷]|<\|begin_of_thought\|>)`;
  const closing = String.raw`(?:[<[◁]/${patterns.THINKING}[>\]▷]|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>)`;
  return reply
    .replace(new RegExp(`${opening}.*?(?:${closing}|$)`, "gis"), "\n")
    .replace(new RegExp(`^.*${closing}`, "is"), "");
}

/** The last explicit statement wins, or else the most reliable hint. A later hint overrides only after a correction. */
function answerIn(text: string, options: readonly string[], labels: Labels): number | null | undefined {
  const find = (some: RegExp[]): Mention[] =>
    inOrder(some.flatMap((pattern) => labelsIn(text, pattern, options, labels)));
  const byLabel = find(patterns.STATEMENTS);
  const byText = optionTextsIn(text, byLabel.length > 0 ? patterns.BEFORE_TEXT : patterns.BEFORE_TEXT_OR_BOX, options);
  const stated = inOrder([...byLabel, ...byText]).slice(-1);
  const [hints, inSentence] = [patterns.HINTS.map(find), find(patterns.IN_SENTENCE)];
  const headings = labelsIn(text, patterns.HEADING, options, labels).filter(
    ({ position }) =>
      !isInList(text, position) && !patterns.CALLED_WRONG.test(text.slice(position, position + CONTEXT)),
  );
  const opening = headings.filter(({ position }) => !text.slice(0, position).includes("\n"));

  const surest = [stated, ...hints, opening, inSentence, headings].find(({ length }) => length > 0) ?? [];
  const [first] = surest;
  if (!first) return undefined;
  const correction = inOrder([...hints.flat(), ...inSentence]).findLast(
    ({ position }) =>
      position > first.position &&
      patterns.CORRECTION.test(text.slice(Math.max(first.position, position - CONTEXT), position)),
  );
  if (correction) return correction.option;
  return surest.every(({ option }) => option === first.option) ? first.option : null;
}

function inOrder(mentions: Mention[]): Mention[] {
  return mentions.sort((a, b) => a.position - b.position);
}

function labelsIn(
  text: string,
  pattern: RegExp,
  options: readonly string[],
  { letters, positions }: Labels,
): Mention[] {
  const before = (position: number): string => text.slice(Math.max(position - CONTEXT, 0), position);
  return [...text.matchAll(pattern)].flatMap((match): Mention[] => {
    const [position = 0] = match.indices?.groups?.letter ?? [];
    if (positions?.has(position) === false) return [];
    const letter = text.charAt(position);
    const isSmall = letter !== letter.toUpperCase();
    const after = text.slice(position + 1, position + CONTEXT);
    // Case matters only once small letters are labels too.
    const option = letters.indexOf(letters.includes("a") ? letter : letter.toUpperCase());
    const ownText = options[option];
    if (match.groups?.ownText !== undefined && normalise(match.groups.ownText) !== ownText) return [];
    if (patterns.DOUBT_BEFORE.test(before(match.index)) || patterns.DENIAL_AFTER.test(after)) return [];
    if (patterns.ANOTHER_BEFORE.test(before(position)) || patterns.ANOTHER_AFTER.test(after))
      return [{ option: null, position }];
    if (match[0].includes("\n") && isInList(text, position)) return [];

    const following = normalise(after.replace(/^[\s*)\].:=-]*/, ""));
    if (ownText && following.startsWith(ownText))
      return [{ option: patterns.ANOTHER_OPTION.test(following.slice(ownText.length)) ? null : option, position }];
    if (patterns.FORMULA_AFTER[isSmall ? "small" : "capital"].test(after)) return [];
    if (!positions && isWord(letter, before(position), after, options)) return [];
    // A lowercase letter is more likely a variable. Like a Roman I, it may also number a step of the working.
    const mayBePart = isSmall ? !letters.includes("a") : letter === "I" && !positions;
    if (
      (isSmall && option < 0) ||
      (mayBePart && (pattern === patterns.HEADING || (isSmall && pattern === patterns.IN_BRACKETS)))
    )
      return [];
    return [{ option: option < 0 ? null : option, position }];
  });
}

/** "The answer is mercury.", or a reply that is only "Mercury". An option that looks like a label is not looked for. */
function optionTextsIn(text: string, pattern: RegExp, options: readonly string[]): Mention[] {
  const cues = [...text.matchAll(pattern)].filter(
    ({ index }) => !patterns.DOUBT_BEFORE.test(text.slice(Math.max(index - CONTEXT, 0), index)),
  );
  const sentences = cues.flatMap(({ index, 0: cue }) => {
    const position = index + cue.length;
    const [sentence = ""] = text.slice(position, position + CONTEXT).split(/\n|[.!] |。/, 1);
    const [clause = ""] = sentence.split(/,? (?:because|since) /, 1);
    const said = [sentence, clause].map(normalise).find((one) => options.includes(one) || /^-?\d[\d.,]*$/.test(one));
    return said === undefined ? [] : { position, said };
  });
  // A later number overrides an earlier option text, even if the number matches no option.
  const { position, said } = sentences.at(-1) ?? {
    position: 0,
    said: normalise(text.replace(patterns.ENDS_AS_ANSWER, "")),
  };
  const option = options.indexOf(said);
  return option >= 0 && option === options.lastIndexOf(said) && !/^[a-z]?$/.test(said) ? [{ option, position }] : [];
}

/** Whether the label starts an entry in a list that discusses the options one by one. */
function isInList(text: string, position: number): boolean {
  const marked = (step: number): string =>
    String.raw`(?:^|\n|\. )[ *#(\d.-]{0,8}(?:Option )?${String.fromCharCode(text.charCodeAt(position) + step)}[.):]`;
  const after = text.slice(position + 2, position + 5 * CONTEXT);
  const before = text.slice(Math.max(position - 5 * CONTEXT, 0), position);
  // The next label is in the next sentence, line or paragraph, unless the text moves on to "the others".
  const paragraph = String.raw`^.*(?:\n(?!.*(?:[Oo]ther|[Ee]xplanation)).+)*\n?`;
  return (
    (text[position] === "A" && patterns.OPENS_LIST.test(before)) ||
    new RegExp(paragraph + marked(1)).test(after) ||
    new RegExp(String.raw`${marked(-1)}.*(?:\n.*[^:\n])*\n\s*[ *#(\d.-]{0,8}(?:Option )?$`).test(before)
  );
}

/** Whether the letter is an ordinary word: "I think", "a good guess", "A good guess", or an option's "Hepatitis C". */
function isWord(letter: string, before: string, after: string, options: readonly string[]): boolean {
  const name = /\b\w{4,} $/.exec(before)?.[0];
  if (name && options.some((option) => option.endsWith(normalise(name + letter)))) return true;
  // A reply may be cut short at "it is a".
  if (!patterns.WORD_AFTER.test(after)) return letter === "a" && after === "" && before.endsWith(" is ");
  if (letter === "A") return !/\p{L} $/u.test(before) || options.some((option) => option.startsWith("a "));
  return letter === "I" || letter !== letter.toUpperCase();
}

/** For comparing an option's text with a reply's. */
function normalise(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(patterns.MARKUP, "").trim().replace(/\.$/, "");
}
