// Wraps and truncates text, which SVG does not do itself.
import { leftToRight } from "../../../core/text-direction.ts";

/** The width of a text in pixels. */
export type Measure = (text: string) => number;

/** Collapses text to one line, without the characters that XML forbids: they would corrupt a saved SVG. */
export function printable(text: string): string {
  return leftToRight(text)
    .toWellFormed()
    .replace(/[\s\p{Cc}\uFFFE\uFFFF]+/gu, " ")
    .trim();
}

/** Breaks after a space, `_`, `-` or `/` where possible. Text beyond `maxLines` lines is replaced by an ellipsis. */
export function wrap(text: string, width: number, measure: Measure, maxLines = Infinity): string[] {
  const lines: string[] = [];
  let rest = printable(text);
  while (measure(rest) > width) {
    if (lines.length + 1 >= maxLines)
      return [...lines, `${fittingPrefix(rest, width - measure("…"), measure).trimEnd()}…`];
    const fitting = fittingPrefix(rest, width, measure);
    const line = rest[fitting.length] === " " ? fitting : (/^.+[ _/-]/u.exec(fitting)?.[0] ?? fitting);
    lines.push(line.trimEnd());
    rest = rest.slice(line.length).trimStart();
    if (rest === "") return lines;
  }
  return [...lines, rest];
}

/** The longest prefix that fits, and at least one character. */
function fittingPrefix(text: string, width: number, measure: Measure): string {
  let start = "";
  for (const character of text) {
    if (start !== "" && measure(start + character) > width) break;
    start += character;
  }
  return start;
}
