import type { VNode } from "preact";
import { withoutFlagHints } from "../../core/format-text.ts";
import { leftToRight } from "../../core/text-direction.ts";

export function NoteList({ label, notes }: { label?: string; notes: readonly string[] }): VNode {
  return (
    <ul class="notes" aria-label={label}>
      {notes.map((note) => (
        <li key={note}>{leftToRight(withoutFlagHints(note))}</li>
      ))}
    </ul>
  );
}
