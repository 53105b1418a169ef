// Tells the user that this tab's run was restarted, or that storage is full.
import { signal } from "@preact/signals";

export type RecoveryNotice =
  | { kind: "restart"; text: string }
  /** `file` is the run so far, including what could not be stored. It is kept if the run is stopped. */
  | { kind: "full"; file: Blob | null; waiting: boolean };

export const recoveryNotice = signal<RecoveryNotice | null>(null);

export function isWaitingForSpace(): boolean {
  return recoveryNotice.value?.kind === "full" && recoveryNotice.value.waiting;
}
