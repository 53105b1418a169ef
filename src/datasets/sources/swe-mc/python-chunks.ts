import { at } from "../../../core/lists.ts";
import { findDefinitions } from "./python-definitions.ts";
import type { Span } from "./python-indentation.ts";

export interface Chunk extends Span {
  /** Indented as in the file, without blank lines before or white space after. */
  text: string;
}

/** The non-blank pieces of a Python file cut at every class and function start and end. Null if it cannot be parsed. */
export function splitIntoChunks(lines: readonly string[]): Chunk[] | null {
  const definitions = findDefinitions(lines);
  if (!definitions) return null;
  const bounds = new Set([0, lines.length, ...definitions.flatMap(({ start, end }) => [start, end])]);
  const cuts = [...bounds].sort((a, b) => a - b);
  return cuts.slice(1).flatMap((end, index) => {
    const start = at(cuts, index);
    const piece = lines.slice(start, end);
    const first = piece.findIndex((line) => !isBlank(line));
    return first < 0 ? [] : [{ start, end, text: piece.slice(first).join("\n").trimEnd() }];
  });
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}
