// Parses option labels inside text: "A) Paris", or a question that ends with its options.
import { at } from "../../../core/lists.ts";

/** A number needs a bracket or a space after its dot, so that 1.25 has no label. */
const PREFIX =
  /^(?:[(（[]([a-z]|\d{1,2})[)）\]][.:]?|([a-z])\s?(?:[.)）、．：]|:\s|-\s)|(\d{1,2})(?:[)）、]|\.\s))\s*/i;
const CLOSING_CUE = /\n[ \t]*(answer|a|答案)\s*[:：]\s*$/i;
const OPTIONS_CUE = /(^|\s)(options|(answer )?choices|选项)\s*[:：]$/i;
const CLOSING_KEY = /\n[ \t]*(?:correct answer|answer|ans|答案)\s*[:：]\s*\(?(\w)[.)]?$/i;
const BULLETS = /\n(?:options|choices):((?:\n[-*•] .+){2,})(?:\n+([^-*•\n].*))?$/i;
const SENTENCE_END = /[.!。]$/;
const INSTRUCTION = /\b(answer|reply|respond|choose|select|pick|give|letter|options?|think|hint|note)\b|[?？:：]$/i;
const MAX_LABELS = 26;

interface LabelledText {
  label: string;
  text: string;
  /** Set if an answer line follows the options. */
  right?: boolean;
}

interface LabelledList {
  parts: LabelledText[];
  /** Every non-blank text has a label and content, and no label is missing or repeated. */
  isComplete: boolean;
  isInOrder: boolean;
}

interface StemAndOptions {
  /** The text without its options. */
  stem: string;
  /** Whether any of the stem came before the options. */
  hasLead: boolean;
  options: LabelledText[];
}

interface LabelMatch {
  label: string;
  start: number;
  end: number;
  /** The punctuation around the label. */
  style: string;
}

export function splitPrefix(text: string): LabelledText | null {
  const match = PREFIX.exec(text);
  const label = match?.[1] ?? match?.[2] ?? match?.[3];
  return match && label ? { label, text: text.slice(match[0].length) } : null;
}

/** Splits each text into label and content. Null unless most texts have a label that suits the list's length. */
export function splitPrefixes(texts: readonly string[]): LabelledList | null {
  const found = texts.map(splitPrefix);
  const label = found.find(Boolean)?.label;
  if (label === undefined) return null;
  const first = /\d/.test(label) ? "1" : /[a-z]/.test(label) ? "a" : "A";
  const inOrder = texts.map((_, index) => nthLabel(first, index));
  // A list may have lost an option or two.
  const possible = [...inOrder, nthLabel(first, texts.length), nthLabel(first, texts.length + 1)];
  const own = found.map((part) => (part && possible.includes(part.label) ? part : null));
  if (2 * own.filter((part) => part?.text).length < texts.filter(Boolean).length) return null;

  const parts = texts.map((text, index) => own[index] ?? { label: at(inOrder, index), text });
  const labels = new Set(parts.map((part) => part.label));
  const isWhole = texts.every((text, index) => text === "" || own[index]?.text);
  return {
    // Where a label is repeated by mistake, position decides.
    parts: labels.size === parts.length ? parts : parts.map(({ text }, index) => ({ label: at(inOrder, index), text })),
    isComplete: isWhole && inOrder.every((one) => labels.has(one)),
    isInOrder: parts.every((part, index) => part.label === inOrder[index]),
  };
}

/** True for "A. thaliana", "B.C.", "(1) and (2)" and "(b) > (a)", which can fall into sequence by chance. */
export function isDoubtfulLabel(text: string): boolean {
  return /^[A-Z]\.(\s\p{Ll}|\s?[A-Z]\.)|^\(\w+\)(\s*([,&(]|(and|or|only|is)\b)|[^(]{1,4}\(\w\))/u.test(text);
}

/** Splits a text into a stem and options. Null if there are fewer than two options. */
export function splitOptions(whole: string): StemAndOptions | null {
  const key = CLOSING_KEY.exec(whole)?.[1]?.toUpperCase();
  const text = whole.replace(CLOSING_CUE, "").trimEnd().replace(CLOSING_KEY, "").trimEnd();
  const bullets = BULLETS.exec(text);
  if (bullets) {
    const lines = at(bullets, 1).split("\n").slice(1);
    const options = lines.map((line, index) => ({ label: nthLabel("A", index), text: line.slice(2).trim() }));
    return { stem: `${text.slice(0, bullets.index).trim()}\n\n${bullets[2] ?? ""}`.trim(), hasLead: true, options };
  }
  // A question may number its statements before it letters its options, so letters are tried first.
  const inLines = (first: string): StemAndOptions | null => splitAtLabels(text, first, false, key);
  const inline = (first: string): StemAndOptions | null => splitAtLabels(text, first, true, key);
  return inLines("A") ?? inLines("a") ?? inline("A") ?? inline("a") ?? inLines("1") ?? inline("1");
}

/** Splits at the labels that run from `first`. Each starts a line, unless `isInline`. `key` is the right label. */
function splitAtLabels(text: string, first: string, isInline: boolean, key?: string): StemAndOptions | null {
  const ordered = findOrderedLabels(text, first, isInline ? "\\s" : "^|\\n");
  const mayHaveMore = !isInline && text.includes(nthLabel(first, ordered.length));
  const shuffled = mayHaveMore ? findShuffledLabels(text, first) : [];
  const marks = shuffled.length > ordered.length ? shuffled : ordered;
  if (marks.length < 2) return null;
  const options = marks.map(({ label, end }, index) => {
    const written = text.slice(end, marks[index + 1]?.start).trim();
    const bare = isInline ? written.replace(/[,;|]$/, "").trimEnd() : written;
    return { label, text: bare, ...(key && { right: label.toUpperCase() === key }) };
  });
  // Blank options are removed later, with their labels. But "A. B. C." is not a list of options.
  if (options.filter((option) => option.text !== "").length < (isInline ? options.length : 2)) return null;
  const lead = text.slice(0, at(marks, 0).start).trim().replace(OPTIONS_CUE, "").trim();
  const last = at(options, options.length - 1);
  const end = findClosingLine(last.text, options.slice(0, -1));
  const after = end < 0 ? "" : last.text.slice(end).trim();
  if (end >= 0) last.text = last.text.slice(0, end).trim();
  const isInColumns = marks.some(({ start }) => start > 0 && text[start - 1] !== "\n");
  if (isInColumns) options.sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true }));
  return { stem: [lead, after].filter(Boolean).join("\n\n"), hasLead: lead !== "", options };
}

/** The offset in the last option of a closing line that belongs to the question, or -1. */
function findClosingLine(last: string, others: readonly LabelledText[]): number {
  const isOneLineEach = others.every(({ text }) => !text.includes("\n"));
  const end = last.search(isOneLineEach ? /\n[ \t]*\n|\n[^\s\p{Ll})\]}]/u : /\n[ \t]*\n/);
  if (end < 0) return -1;
  const [option, rest] = [last.slice(0, end).trim(), last.slice(end)];
  if (isOneLineEach && /^\n[ \t]*\n/.test(rest)) return end;
  // The option must be complete without the line, so its punctuation must match the first option's.
  const isWhole = isOneLineEach && SENTENCE_END.test(option) === SENTENCE_END.test(at(others, 0).text);
  return INSTRUCTION.test(rest) || (isWhole && SENTENCE_END.test(rest)) ? end : -1;
}

function findLabels(text: string, first: string, before: string): LabelMatch[] {
  const label = { A: "[A-Z]", a: "[a-z]" }[first] ?? "\\d{1,2}";
  const pattern = new RegExp(`(?<=^|${before})[ \\t]{0,8}([(（[]?)(${label})( ?[)）\\]、．]|[.:](?=\\s|$))`, "g");
  return Array.from(text.matchAll(pattern), ({ 0: mark, 1: open = "", 2: found = "", 3: close = "", index: start }) => {
    return { label: found, start, end: start + mark.length, style: open + close };
  });
}

/** The last run of labels that are in order and share their punctuation. */
function findOrderedLabels(text: string, first: string, before: string): LabelMatch[] {
  const runs = new Map<string, LabelMatch[]>();
  let last: LabelMatch[] = [];
  for (const mark of findLabels(text, first, before)) {
    if (mark.label === first) runs.set(mark.style, []);
    const run = runs.get(mark.style);
    if (run && mark.label === nthLabel(first, run.length) && run.push(mark) > 1) last = run;
  }
  return last;
}

/** A complete set of labels out of order, as in a two-column layout: A and C on one line, B and D on the next. */
function findShuffledLabels(text: string, first: string): LabelMatch[] {
  const all = findLabels(text, first, String.raw`\n|\t|  |\s(?=\(?\w\))`);
  const isInOrder = (run: LabelMatch[]): boolean => run.every(({ label }, index) => label === nthLabel(first, index));
  if (isInOrder(all)) return [];
  const style = all.findLast(({ label }) => label === first)?.style;
  // "E." straight after a label begins that option's text.
  const followsLabel = ({ start }: LabelMatch, index: number): boolean =>
    /^[ \t]*$/.test(text.slice(all[index - 1]?.end ?? 0, start));
  const marks = all
    .filter((mark, index) => mark.style === style && (index === 0 || !followsLabel(mark, index)))
    .slice(-MAX_LABELS);
  const runs = marks.slice(0, -1).map((_, start) => marks.slice(start));
  const whole = runs.filter((run) =>
    run.every((_, index) => run.some(({ label }) => label === nthLabel(first, index))),
  );
  // "E. coli" may open a question whose options are A to D.
  return whole.some(isInOrder) ? [] : (whole[0] ?? []);
}

function nthLabel(first: string, index: number): string {
  return first === "1" ? String(index + 1) : String.fromCharCode(first.charCodeAt(0) + index);
}
