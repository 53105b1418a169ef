import { parser } from "@lezer/python";
import { at } from "../../../core/lists.ts";
import { definitionsByIndentation, type Span } from "./python-indentation.ts";

type Node = ReturnType<typeof parser.parse>["topNode"];

const DEFINITIONS = new Set(["FunctionDefinition", "ClassDefinition"]);
/** The children of these nodes (escapes, replacement fields) may end on a line before the closing quotes. */
const STRINGS = new Set(["String", "FormatString"]);

/**
 * The span of every class and function, from its first decorator to its last line of code, in order of start. Lezer's
 * grammar lacks some valid Python, such as a bare `yield`, and recovers by guessing. The guess rarely moves a boundary,
 * so parse errors are ignored. Returns null if the spans differ from those found by indentation.
 */
export function findDefinitions(lines: readonly string[]): Span[] | null {
  // In Python, a form feed resets the indentation.
  const source = lines.map((line) => `${line.replace(/^[ \t\f]*\f/, "")}\n`).join("");
  // A lone carriage return ends a line for Python but not for Git.
  const expected = source.includes("\r") ? null : definitionsByIndentation(source);
  if (!expected) return null;
  const parsed = definitionsByGrammar(source);
  return JSON.stringify(parsed) === JSON.stringify(expected) ? parsed : null;
}

function definitionsByGrammar(source: string): Span[] {
  const lineAt = lineFinder(source);
  const definitions: Span[] = [];
  parser.parse(source).iterate({
    enter({ name, node }) {
      if (!DEFINITIONS.has(name)) return;
      const whole = node.parent?.name === "DecoratedStatement" ? node.parent : node;
      definitions.push({ start: lineAt(whole.from), end: lineAt(endOfCode(node) - 1) + 1 });
    },
  });
  return definitions;
}

/** Lezer includes trailing comments and blank lines in a body. They are excluded here, as in Python's `ast`. */
function endOfCode(node: Node): number {
  if (STRINGS.has(node.name)) return node.to;
  let last = node.lastChild;
  while (last && (last.name === "Comment" || last.from === last.to)) last = last.prevSibling;
  return last ? endOfCode(last) : node.to;
}

function lineFinder(source: string): (offset: number) => number {
  const lineOf = new Uint32Array(source.length);
  for (let offset = 1, line = 0; offset < source.length; offset++) {
    if (source[offset - 1] === "\n") line++;
    lineOf[offset] = line;
  }
  return (offset) => at(lineOf, offset);
}
