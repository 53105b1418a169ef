// Writes GitHub-flavoured Markdown, which has tables.
import type { Table } from "../results/report/table.ts";
import { onOneLine, padCells, type WriteUp } from "./write-up.ts";

export function toMarkdown({ tables, notes }: WriteUp): string {
  const list = notes.map((note) => `- ${paragraph(note)}`).join("\n");
  return `${[...tables.flatMap(tableBlocks), list].join("\n\n")}\n`;
}

function tableBlocks({ title, caption, columns, rows }: Table): string[] {
  const [head = [], ...body] = padCells([columns, ...rows].map((row) => row.map(inline)));
  const rule = head.map(({ length }, column) => "-".repeat(length - 1) + (column === 0 ? "-" : ":"));
  const table = [head, rule, ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  return [`### ${inline(title)}`, ...(caption ? [paragraph(caption)] : []), table];
}

function inline(text: string): string {
  return onOneLine(text).replaceAll(/[\\`*_[\]<>|&~#$]/g, "\\$&");
}

/** Also escapes the characters that would start a list or a rule. */
function paragraph(text: string): string {
  return inline(text).replace(/^(\d*)([-+.)])(?!\d)/, "$1\\$2");
}
