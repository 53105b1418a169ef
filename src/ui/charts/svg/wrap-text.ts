// SVG neither wraps nor shortens text, so that is done here.

/** The width of a text in pixels. */
export type Measure = (text: string) => number;

/** One line, without the characters that XML forbids: one of those would spoil a saved file. */
export function printable(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\s\p{Cc}\uFFFE\uFFFF]+/gu, " ")
    .trim();
}

/** Breaks after a space, `_`, `-` or `/` where it can. What does not fit in `most` lines gives way to an ellipsis. */
export function wrap(text: string, width: number, measure: Measure, most = Infinity): string[] {
  const lines: string[] = [];
  let rest = printable(text);
  while (measure(rest) > width) {
    if (lines.length + 1 >= most) return [...lines, `${startOf(rest, width - measure("…"), measure).trimEnd()}…`];
    const fitting = startOf(rest, width, measure);
    const line = rest[fitting.length] === " " ? fitting : (/^.+[ _/-]/u.exec(fitting)?.[0] ?? fitting);
    lines.push(line.trimEnd());
    rest = rest.slice(line.length).trimStart();
    if (rest === "") return lines;
  }
  return [...lines, rest];
}

/** The longest start that fits, and one character at least. */
function startOf(text: string, width: number, measure: Measure): string {
  let start = "";
  for (const character of text) {
    if (start !== "" && measure(start + character) > width) break;
    start += character;
  }
  return start;
}
