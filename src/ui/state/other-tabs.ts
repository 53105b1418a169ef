// Runs that are stored as running, and are not this tab's: either another tab has them, or their tab has died.
import { signal } from "@preact/signals";
import { runsUnderWay } from "../../recovery/locks.ts";
import { service, runs } from "./library.ts";

const LOOK_EVERY_MS = 2000;

/** The ids of the runs that some other tab is working on. */
export const elsewhere = signal<readonly string[]>([]);

/** Keeps their records up to date too. `own` gives the run under way in this tab, if any. */
export function watchOtherTabs(own: () => { id: string | null } | null): void {
  async function look(): Promise<void> {
    const before = elsewhere.value;
    const underWay = await runsUnderWay();
    // A run of this tab's takes its lock before it has told its id.
    if (own()?.id === null) return;
    const others = underWay.filter((id) => id !== own()?.id);
    if (others.length + before.length === 0) return;
    elsewhere.value = others;
    const stored = await service.runs.list();
    runs.value = stored.map((run) => (run.id === own()?.id && runs.value?.find(({ id }) => id === run.id)) || run);
  }
  const lookQuietly = (): void => void look().catch(() => undefined);
  lookQuietly();
  setInterval(lookQuietly, LOOK_EVERY_MS);
}
