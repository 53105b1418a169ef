// Rewrites non-standard CSV quoting as standard quoting. Papa Parse's own handling is not enough: after one stray quote
// it merges the following rows into one cell, and it cannot tell when quotes in a TSV file are plain text.

export interface Dialect {
  delimiter: string;
  /** How many cells a row usually has, if that is known yet. */
  width?: number;
  /** Whether a space follows each delimiter. */
  spaced?: boolean;
}

/** A cell that opens with a quote, from `start` up to its delimiter or line end. */
interface QuotedCell {
  start: number;
  end: number;
  content: string;
  /** A "repaired" cell had inner quotes that were not doubled. In a "text" cell, the quotes are content. */
  kind: "standard" | "repaired" | "text" | "stray";
}

/** Quoted cells whose inner quotes are escaped with a backslash, or not escaped. */
const BACKSLASHED = /"((?:[^"\\\n]|\\.){0,5000})"/y;
const UNESCAPED = /"((?:[^"\n]{0,5000}[ ([]"[^"\s][^"\n]{0,500}"){1,20}[^"\n]{0,5000})"/y;

const escapeRegExp = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");

/** `strays` are the offsets of unclosed quotes in the returned text, in order. Each makes its row unusable. */
export function normaliseQuotes(text: string, dialect: Dialect): { text: string; strays: number[] } {
  const pieces: string[] = [];
  const strays: number[] = [];
  let [copied, growth] = [0, 0];
  for (const { start, end, content, kind } of quotedCells(text, dialect)) {
    if (kind === "stray") strays.push(start + growth);
    if (kind === "standard" && text[start] === '"' && text[end - 1] === '"') continue;
    const standard = `"${kind === "standard" ? content : content.replaceAll('"', '""')}"`;
    pieces.push(text.slice(copied, start), standard);
    growth += standard.length - (end - start);
    copied = end;
  }
  return { text: pieces.join("") + text.slice(copied), strays };
}

/** Whether a file's quotes wrap its cells, as Excel's do. In plain tab-separated text they are just text. */
export function usesQuoting(text: string, dialect: Dialect): boolean {
  let [wrapped, needless] = [0, 0];
  for (const { content, kind } of quotedCells(text, dialect)) {
    if (kind === "standard" && /["\n\t]/.test(content)) return true;
    if (kind === "standard") wrapped++;
    // Excel also quotes a cell that has a comma or a semicolon.
    if (kind !== "standard" || !/[,;]/.test(content)) needless++;
  }
  // A program that quotes cells would have quoted one with a quote inside.
  const hasBareQuote = /[^\t\n "] *" *[^\t\n "]|(^|\t)[^"\t\n]+"/m.test(text);
  const quotesEveryRow = wrapped > 0 && !/^[^"\n\t]*\t[^"\n]*[a-z][^"\n]*$/im.test(text);
  return quotesEveryRow || (needless === 0 && !hasBareQuote);
}

function* quotedCells(text: string, dialect: Dialect): Generator<QuotedCell> {
  const delimiter = escapeRegExp(dialect.delimiter);
  const padding = dialect.delimiter === " " ? "" : " {0,80}";
  const opening = new RegExp(`(?<=^|\\n|${delimiter})${padding}"`, "g");
  const boundary = new RegExp(`${delimiter}|\\n|$`, "g");
  const ending = new RegExp(`${padding}(?=${delimiter}|\\n|$)`, "y");
  const endAfter = (offset: number): number | undefined =>
    matchAt(ending, text, offset) ? ending.lastIndex : undefined;

  const cellAt = (start: number, quote: number): QuotedCell => {
    const closing = closingQuote(text, quote);
    const end = closing < 0 ? undefined : endAfter(closing + 1);
    if (end !== undefined) {
      const content = text.slice(quote + 1, closing);
      if (!content.includes("\n") || !swallowsRows(text, quote, closing, dialect)) {
        return { start, end, content, kind: "standard" };
      }
    }
    for (const pattern of [BACKSLASHED, UNESCAPED]) {
      const content = matchAt(pattern, text, quote)?.[1];
      const repairedEnd = content === undefined ? undefined : endAfter(pattern.lastIndex);
      if (content !== undefined && repairedEnd !== undefined) {
        return { start, end: repairedEnd, content: content.replaceAll('\\"', '"'), kind: "repaired" };
      }
    }
    const typed = text.slice(start, matchAt(boundary, text, quote)?.index);
    const isPaired = typed.split('"').length % 2 === 1;
    return { start, end: start + typed.length, content: typed, kind: isPaired ? "text" : "stray" };
  };

  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const cell = cellAt(match.index, opening.lastIndex - 1);
    opening.lastIndex = cell.end;
    yield cell;
  }
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** The next quote that is not doubled, or -1. */
function closingQuote(text: string, opening: number): number {
  let quote = text.indexOf('"', opening + 1);
  while (quote >= 0 && text[quote + 1] === '"') quote = text.indexOf('"', quote + 2);
  return quote;
}

/** Whether an apparent multi-line cell is really several rows, between a stray quote and, say, an inch mark. */
function swallowsRows(
  text: string,
  opening: number,
  closing: number,
  { delimiter, width = 0, spaced }: Dialect,
): boolean {
  if (width < 2) return false;
  const end = text.indexOf("\n", closing);
  const lines = text.slice(text.lastIndexOf("\n", opening) + 1, end < 0 ? undefined : end).split("\n");
  // Commas in prose, in "(1,2)" and in "1,000" do not separate cells.
  const separator = new RegExp(`${escapeRegExp(delimiter)}${spaced || delimiter === "\t" ? "" : "(?! )"}`);
  const isRow = (line: string): boolean =>
    line.replace(/[([{][^()[\]{}]*[)\]}]|(?<=[ $]\d{1,3})(,\d{3})+/g, "").split(separator).length === width;
  const filled = lines.filter((line) => line.trim() !== "");
  // One delimiter in a line is weak evidence, and may be a tab that indents code.
  if (width === 2) return filled.every((line) => isRow(line) && !line.startsWith(delimiter));
  return isRow(lines[0] ?? "") && filled.filter(isRow).length > Math.max(1, filled.length / 2);
}
