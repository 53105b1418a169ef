import { commonest } from "../../core/lists.ts";
import { checkIsData } from "./detect-format.ts";
import type { GridRow, NamedBytes, Sheet, Table, TextSettings } from "./table.ts";

/**
 * The start of an object, or of a list of records, rows or strings. It must not match a CSV title like "[Draft] Quiz".
 */
const JSON_START = /^(\s|\/\/.*\n|\/\*([^*]|\*(?!\/))*\*\/)*(\{\s*(["'}/]|$)|\[\s*([[\]{"'/]|$))/;
/** JSON Lines whose first line or two are something else. */
const LATE_JSON_START = /^(.*\n){1,3}\{\s*"[^"\n]+"\s*:.*\}\s*(\n|$)/;

/** Opens JSON, JSON Lines, plain-text questions or delimited text. */
export async function openText({ name, bytes, isUtf8 }: NamedBytes, settings: TextSettings): Promise<Sheet[]> {
  const decoded = isUtf8
    ? { text: new TextDecoder().decode(bytes), notes: [] }
    : (await import("../../io/decode-text.ts")).decodeText(bytes, settings.encoding);
  const text = withoutFence(decoded.text.replace(/\r\n?/g, "\n").replace(/^\uFEFF+/gm, ""));
  checkIsData(text);
  const sheets = isJson(name, text)
    ? (await import("./json/read-json.ts")).readJsonTables(text)
    : [await openLines(name, text, settings)];
  const withNotes = (table: Table): Table => ({ ...table, notes: [...decoded.notes, ...table.notes] });
  return sheets.map(({ name, read }) => ({ name, read: async () => withNotes(await read()) }));
}

/** Plain-text questions if the text has no columns and fits one of their layouts, and otherwise delimited text. */
async function openLines(name: string, text: string, { delimiter, withEmptyRows }: TextSettings): Promise<Sheet> {
  const [{ readDelimited }, { SAMPLE_LENGTH, readPlainTextQuestions }] = await Promise.all([
    import("./csv/read-csv.ts"),
    import("./plain-text-questions.ts"),
  ]);
  const isTable =
    delimiter !== undefined ||
    /\.[ct]sv$/i.test(name) ||
    (!/\.(ya?ml|gift)$/i.test(name) && hasColumns(readDelimited(text.slice(0, SAMPLE_LENGTH))));
  const questions = isTable ? null : readPlainTextQuestions(text);
  return {
    name: null,
    read: () => questions ?? { kind: "grid", rows: readDelimited(text, delimiter, withEmptyRows), notes: [] },
  };
}

/** Whether nearly all rows have the same number of cells. Prose that merely contains commas does not. */
function hasColumns(rows: GridRow[]): boolean {
  // A word processor puts a tab after each label.
  if (rows.some(({ cells }) => /^A[.)]$/.test(cells[0] ?? ""))) return false;
  const widths = rows.map(({ cells }) => cells.length);
  const usual = widths.length > 1 ? commonest(widths) : 0;
  return usual > 1 && widths.filter((width) => width === usual).length >= 0.9 * widths.length;
}

function isJson(name: string, text: string): boolean {
  const start = text.trimStart().slice(0, 65_536);
  return JSON_START.test(start) || LATE_JSON_START.test(start) || (/\.jsonl?$/i.test(name) && /^[[{]/.test(start));
}

/** Removes a Markdown code fence. A blank line stays in its place, to keep the line numbers. */
function withoutFence(text: string): string {
  const [opening, blank = "", fence = ""] = /^(\s*)(`{3,}|~{3,})[\w -]*(?=\n)/.exec(text) ?? [];
  if (opening === undefined) return text;
  const body = text.slice(opening.length);
  const trimmed = body.trimEnd();
  return blank + (trimmed.endsWith(`\n${fence}`) ? trimmed.slice(0, -fence.length) : body);
}
