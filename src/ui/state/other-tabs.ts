// Finds the runs that other tabs are working on. Any other run that is stored as running was interrupted.
import { signal } from "@preact/signals";
import { runsUnderWay } from "../../recovery/locks.ts";
import { onChangeInOtherTab } from "./library-changes.ts";
import { libraryLoaded, refreshLibrary, runs } from "./library.ts";
import { refreshDownloads } from "./model-downloads.ts";

const POLL_MS = 2000;

/** The ids of the runs that some other tab is working on. */
export const runsInOtherTabs = signal<readonly string[]>([]);

/** Also keeps the Runs tab up to date with those tabs. `own` returns this tab's active run, if any. */
export function watchOtherTabs(own: () => { id: string | null } | null): void {
  async function poll(): Promise<void> {
    // Storage could not be read when the page loaded, as on a full disk.
    if (libraryLoaded.value && runs.value === null) await refreshLibrary();
    const before = runsInOtherTabs.value;
    const running = await runsUnderWay();
    // This tab's run takes its lock before it reports its id, and would be mistaken for another tab's.
    if (own()?.id === null) return;
    const others = running.filter((id) => id !== own()?.id);
    if (others.length + before.length === 0) return;
    runsInOtherTabs.value = others;
    await refreshLibrary(own()?.id);
  }
  const pollIgnoringErrors = (): void => void poll().catch(() => undefined);
  pollIgnoringErrors();
  setInterval(pollIgnoringErrors, POLL_MS);
  onChangeInOtherTab(() => void Promise.allSettled([refreshLibrary(own()?.id), refreshDownloads()]));
}
