import { InputError } from "../../../core/errors.ts";
import { at, take } from "../../../core/lists.ts";
import { checkRows } from "../limits.ts";
import { parseLiteral } from "../python-literal.ts";
import type { Sheet, Table } from "../table.ts";
import { type Entry, findJsonTables, listEntries, toTable } from "./find-tables.ts";
import { type ParseFailure, JsonParser, type LocatedValue } from "./parser.ts";

interface Part {
  line: number;
  text: string;
}

/** The tables in a JSON document, or the single table of a JSON Lines file. Line ends must be LF. */
export function readJsonTables(text: string): Sheet[] {
  const parser = new JsonParser();
  const parsed = parse(parser, text);
  if (!Array.isArray(parsed)) {
    const table = parseParts(splitIntoRecords(text, parsed));
    return [{ name: null, read: () => table }];
  }
  if (parsed.length === 0) throw new InputError("it is empty.");
  if (parsed.length > 1) return [{ name: null, read: () => toTable(parsed.flatMap(entriesOf), parser.repeatedKeys) }];
  return findJsonTables(at(parsed, 0)).map(({ name, entries, source }) => ({
    name,
    read: () => toTable(entries(), parser.repeatedKeys, source),
  }));
}

/** Also accepts the output of Python's `str(records)`, which is often saved as .json. */
function parse(parser: JsonParser, text: string): LocatedValue[] | ParseFailure {
  const parsed = parser.parse(text);
  const value = !Array.isArray(parsed) && /^[\s[]*\{\s*'/.test(text) ? parseLiteral(text) : undefined;
  return value === undefined ? parsed : [{ line: 1, value }];
}

/** A line may hold a whole batch of records. */
function entriesOf({ line, value }: LocatedValue): Entry[] {
  const place = `line ${line}`;
  if (!Array.isArray(value) || !value.every((element) => element instanceof Map)) return [{ place, line, value }];
  return listEntries(value).map((entry) => ({ ...entry, place: `${entry.place} of the list at ${place}` }));
}

function parseParts(parts: Iterable<Part>): Table {
  const parser = new JsonParser();
  const entries: Entry[] = [];
  for (const { line, text } of parts) {
    const parsed = parse(parser, text);
    const found = Array.isArray(parsed)
      ? parsed.flatMap((located) => entriesOf({ ...located, line: line + located.line - 1 }))
      : [{ place: `line ${line}`, line, fault: `it is not valid JSON (${parsed.problem})` }];
    for (const entry of found) checkRows(entries.push(entry));
  }
  return toTable(entries, parser.repeatedKeys);
}

/** Splits invalid JSON into records that can be parsed separately. Throws if the text is a single document. */
function splitIntoRecords(text: string, { line, problem }: ParseFailure): Iterable<Part> {
  const lines = take(splitBefore(text, ""), 50)
    .map((part) => part.text.trim())
    .filter((content) => !/^(\/\/|#)/.test(content));
  const whole = lines.filter((content) => /^(\{.*\},?|\[.*\])$/s.test(content));
  // An array with one record on each line looks like JSON Lines, except for its opening line.
  const opensDocument = lines.slice(0, 3).some((content, index) => {
    const next = lines[index + 1] ?? "";
    return /^[[{]$|^\[\s*\{.*[^\]]$/s.test(content) || (content.endsWith("[") && /[,{]$/.test(next));
  });
  if (lines.length > 1 && whole.length >= lines.length / 3 && !opensDocument) return splitBefore(text, "");
  // Pretty-printed objects, each of which opens at the left margin.
  if (text.trimStart().startsWith("{") && /^\}\n+\{$/m.test(text)) return splitBefore(text, "{");
  throw new InputError(`line ${line} is not valid JSON (${problem}). Mend it and try again.`);
}

/** Splits the text before each line that starts with `prefix`, and skips blank parts. */
function* splitBefore(text: string, prefix: string): Generator<Part> {
  for (let start = 0, line = 1; start < text.length;) {
    const end = text.indexOf(`\n${prefix}`, start) + 1 || text.length;
    const part = text.slice(start, end).replace(/\n$/, "");
    if (part.trim() !== "") yield { line, text: part };
    for (; start < end; start++) if (text[start] === "\n") line++;
  }
}
