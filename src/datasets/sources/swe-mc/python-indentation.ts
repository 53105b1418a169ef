/** Lines from `start` up to but not including `end`, counted from 0. */
export interface Span {
  start: number;
  end: number;
}

/** A statement or clause header, which may span several lines. */
interface LogicalLine extends Span {
  indent: number;
  code: string;
}

/** Strings, comments, continuations, line ends, brackets, and a quote that opens no whole string. */
const TOKEN =
  /'''(?:[^\\]|\\.)*?'''|"""(?:[^\\]|\\.)*?"""|'(?!'')(?:[^\\'\n]|\\.)*'|"(?!"")(?:[^\\"\n]|\\.)*"|#[^\n]*|\\\n|[\n()[\]{}'"]/gs;
const HEADER = /^(?:async[\s\\]+)?(?:def|class)[\s\\]/;

/** Finds classes and functions by indentation alone, in order of start. Null if a string or bracket is unclosed. */
export function definitionsByIndentation(source: string): Span[] | null {
  const lines = logicalLines(source);
  if (!lines) return null;

  const definitions: Span[] = [];
  let open: { indent: number; span: Span }[] = [];
  let decorated: number | undefined;
  for (const { start, end, indent, code } of lines) {
    open = open.filter((outer) => outer.indent < indent);
    if (HEADER.test(code)) {
      const span = { start: decorated ?? start, end };
      definitions.push(span);
      open.push({ indent, span });
    }
    decorated = code.startsWith("@") ? (decorated ?? start) : undefined;
    for (const { span } of open) span.end = end;
  }
  return definitions;
}

function logicalLines(source: string): LogicalLine[] | null {
  const lines: LogicalLine[] = [];
  let [from, start, depth] = [0, 0, 0];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if ("([{".includes(token)) depth++;
    if (")]}".includes(token)) depth--;
    if (depth < 0 || token === "'" || token === '"') return null;
    if (token !== "\n" || depth > 0) continue;

    const text = source.slice(from, index);
    const code = text.trimStart();
    const end = start + text.split("\n").length;
    // Counting characters is safe, because Python 3 rejects any mix of tabs and spaces that would make it wrong.
    if (code !== "" && !code.startsWith("#")) lines.push({ start, end, indent: text.length - code.length, code });
    [from, start] = [index + 1, end];
  }
  return from === source.length ? lines : null;
}
