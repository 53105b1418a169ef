import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { at } from "../../../core/lists.ts";
import { REASONS, type Reason } from "./skip-reasons.ts";

/** A change to one contiguous range of lines in one file. Lines are counted from 0. */
export interface Edit {
  path: string;
  /** The first line removed, or the line that an insertion goes before. */
  start: number;
  removed: string[];
  added: string[];
  /** The old lines that the patch quotes, context included. */
  quoted: { start: number; lines: string[] };
}

export function readEdit(patch: string): Edit | Reason {
  const [file, ...others] = tryParsePatch(patch);
  if (file?.oldFileName === undefined || file.newFileName === undefined) return REASONS.unreadablePatch;
  if (others.length > 0) return REASONS.manyFiles;
  const path = file.oldFileName.replace(/^a\//, "");
  if (file.isCreate || file.isDelete || path !== file.newFileName.replace(/^b\//, "")) return REASONS.wholeFile;

  const [hunk, ...later] = file.hunks.filter(({ lines }) => lines.some(isChange));
  if (!hunk || !path.endsWith(".py")) return REASONS.notPython;
  return later.length > 0 ? REASONS.manyStretches : editOf(path, hunk);
}

/** The base commit is exact, so the quoted lines must be where the patch says: no offset, no fuzz. */
export function matchesSource({ quoted }: Edit, lines: readonly string[]): boolean {
  const { start } = quoted;
  return start <= lines.length && quoted.lines.every((line, index) => line === lines[start + index]);
}

export function applyEdit({ start, removed, added }: Edit, lines: readonly string[]): string[] {
  return [...lines.slice(0, start), ...added, ...lines.slice(start + removed.length)];
}

/** Lines as Git numbers them, without their ends. */
export function splitLines(source: string): string[] {
  const lines = source.split("\n").map(stripBomAndCr);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

function tryParsePatch(patch: string): StructuredPatch[] {
  try {
    return parsePatch(patch);
  } catch {
    return [];
  }
}

function editOf(path: string, hunk: StructuredPatchHunk): Edit | Reason {
  const lines = hunk.lines.filter((line) => !line.startsWith("\\"));
  const first = lines.findIndex(isChange);
  const stretch = lines.slice(first, lines.findLastIndex(isChange) + 1);
  if (!stretch.every(isChange)) return REASONS.manyStretches;

  const [removed, added] = [textsWithout("+", stretch), textsWithout("-", stretch)];
  // Appending to a file with no final newline removes its last line and adds it again.
  let same = 0;
  while (same < removed.length && at(removed, same) === added[same]) same++;
  const quoted = { start: hunk.oldStart - 1, lines: textsWithout("+", lines) };
  return { path, start: quoted.start + first + same, removed: removed.slice(same), added: added.slice(same), quoted };
}

function isChange(line: string): boolean {
  return line.startsWith("+") || line.startsWith("-");
}

function textsWithout(sign: "+" | "-", lines: readonly string[]): string[] {
  return lines.filter((line) => !line.startsWith(sign)).map((line) => stripBomAndCr(line.slice(1)));
}

/** Strips the byte order mark and carriage return, which a patch keeps but a download may have lost. */
function stripBomAndCr(line: string): string {
  return line.replace(/^\uFEFF|\r$/g, "");
}
