import type { VNode } from "preact";

export function NoteList({ label, notes }: { label?: string; notes: readonly string[] }): VNode {
  return (
    <ul class="notes" aria-label={label}>
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}
