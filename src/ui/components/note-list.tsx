import type { VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";

export function NoteList({ label, notes }: { label?: string; notes: readonly string[] }): VNode {
  return (
    <ul class="notes" aria-label={label}>
      {notes.map((note) => (
        <li key={note}>{leftToRight(note)}</li>
      ))}
    </ul>
  );
}
