import { at } from "../../../core/lists.ts";
import type { LabelledQuestion } from "../../../core/question.ts";
import { applyEdit, matchesSource, splitLines, type Edit } from "./parse-patch.ts";
import { splitIntoChunks, isBlank, type Chunk } from "./python-chunks.ts";
import { REASONS, type Reason } from "./skip-reasons.ts";

export type Options = Pick<LabelledQuestion, "options" | "gold">;

/** The chunk that the edit changes and the shortest others, `count` in all, in file order. */
export function buildOptions(edit: Edit, source: string, count: number): Options | Reason {
  const lines = splitLines(source);
  if (!matchesSource(edit, lines)) return REASONS.mismatch;
  const chunks = splitIntoChunks(lines);
  const changed = chunks && changedChunks(edit, lines, chunks);
  if (!changed) return REASONS.unparsed;
  const [right, ...others] = changed;
  if (!right) return REASONS.noChunk;
  if (others.length > 0) return REASONS.manyChunks;

  // A chunk with the same text as the right answer would be a second right answer.
  const candidates = chunks.filter(({ text }) => text !== right.text);
  if (candidates.length < count - 1) return REASONS.fewChunks;
  const shown = [right, ...shortest(candidates, count - 1)].sort((a, b) => a.start - b.start);
  return { options: shown.map(({ text }) => text), gold: shown.indexOf(right) };
}

function changedChunks(edit: Edit, lines: readonly string[], chunks: readonly Chunk[]): Chunk[] | null {
  const removed = edit.removed.flatMap((line, index) => (isBlank(line) ? [] : [edit.start + index]));
  if (removed.length > 0) return chunks.filter(({ start, end }) => removed.some((line) => start <= line && line < end));

  // An insertion's position does not identify its chunk: at a boundary it may join either neighbour or neither, and a
  // diff may place a new function inside a similar old function. So compare the chunks before and after.
  const patched = splitIntoChunks(applyEdit(edit, lines));
  return patched && differing(chunks, patched);
}

/** The chunks of `before` that remain after removing the prefix and suffix shared with `after`. */
function differing(before: readonly Chunk[], after: readonly Chunk[]): Chunk[] {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && at(before, head).text === at(after, head).text) head++;
  while (head + tail < most && before.at(-1 - tail)?.text === after.at(-1 - tail)?.text) tail++;
  return before.slice(head, before.length - tail);
}

/** Length is in code points, as in Python. A tie goes to the earlier chunk. */
function shortest(chunks: readonly Chunk[], count: number): Chunk[] {
  return chunks
    .map((chunk) => ({ chunk, length: Array.from(chunk.text).length }))
    .sort((a, b) => a.length - b.length)
    .slice(0, count)
    .map(({ chunk }) => chunk);
}
