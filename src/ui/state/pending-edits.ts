// Input that is too slow to apply at each keystroke, such as an address to load. Starting a run applies it first.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

interface PendingEdit {
  /** Completes "Start first …", such as "loads owner/name". */
  description: string;
  /** Resolves to false if the edit was cancelled, or its picker now shows an error. */
  apply: () => Promise<boolean>;
  discard: () => void;
  /** Identifies what the edit would replace. If the user chooses something else meanwhile, the edit is discarded. */
  replaces?: string;
}

export const pendingEdits = signal<readonly PendingEdit[]>([]);

/** Lists the edit while the component is shown. `value` is what the user has entered, or null if that is applied. */
export function usePendingEdit(value: string | null, edit: PendingEdit): void {
  const replaces = useRef(edit.replaces);
  useLayoutEffect(() => {
    if (value !== null && replaces.current !== edit.replaces) edit.discard();
    replaces.current = edit.replaces;
  }, [edit.replaces]);
  useLayoutEffect(() => {
    if (value === null) return undefined;
    pendingEdits.value = [...pendingEdits.value, edit];
    return () => void (pendingEdits.value = pendingEdits.value.filter((other) => other !== edit));
  }, [value]);
}

/** Whether all took effect. The latest goes first, so that it discards any earlier edit of the same choice. */
export async function applyPendingEdits(): Promise<boolean> {
  for (const edit of pendingEdits.value.toReversed()) {
    if (pendingEdits.value.includes(edit) && !(await edit.apply())) return false;
  }
  return true;
}

export function discardPendingEdits(): void {
  for (const edit of pendingEdits.value) edit.discard();
}
