// Finds the runs that other tabs are working on. Any other run that is stored as running was interrupted.
import { signal } from "@preact/signals";
import { runsUnderWay } from "../../recovery/locks.ts";
import { service, runs } from "./library.ts";

const POLL_MS = 2000;

/** The ids of the runs that some other tab is working on. */
export const runsInOtherTabs = signal<readonly string[]>([]);

/** Also refreshes those runs' records. `own` returns this tab's active run, if any. */
export function watchOtherTabs(own: () => { id: string | null } | null): void {
  async function poll(): Promise<void> {
    const before = runsInOtherTabs.value;
    const running = await runsUnderWay();
    // This tab's run takes its lock before it reports its id, and would be mistaken for another tab's.
    if (own()?.id === null) return;
    const others = running.filter((id) => id !== own()?.id);
    if (others.length + before.length === 0) return;
    runsInOtherTabs.value = others;
    const stored = await service.runs.list();
    runs.value = stored.map((run) => (run.id === own()?.id && runs.value?.find(({ id }) => id === run.id)) || run);
  }
  const pollIgnoringErrors = (): void => void poll().catch(() => undefined);
  pollIgnoringErrors();
  setInterval(pollIgnoringErrors, POLL_MS);
}
