import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { inNewWorker } from "../../worker/client.ts";
import type { Damaged } from "../../worker/service/damage.ts";
import { datasets, runs, service } from "../state/library.ts";
import { runsInOtherTabs } from "../state/other-tabs.ts";
import { activeRun } from "../state/run-actions.ts";

/** Checks what is stored. Errors are ignored: if storage cannot be read at all, the page says so already. */
export function useDamagedEntries(): Damaged[] {
  const unlisted = useSignal<Damaged[]>([]);
  const listed = useSignal<Damaged[]>([]);
  // `datasets` is replaced whenever the Runs tab is read again. `runs` is also replaced with each answer of a run.
  useEffect(() => {
    service.damage.listUnlisted().then(
      (found) => (unlisted.value = found),
      () => undefined,
    );
  }, [datasets.value]);

  // Reading everything would slow a run, and spoil its timings.
  const isIdle = activeRun.value === null && runsInOtherTabs.value.length === 0;
  useEffect(() => {
    if (!isIdle) return;
    const leaving = new AbortController();
    inNewWorker(({ damage }) => damage.checkContents(), leaving.signal).then(
      (found) => (listed.value = found),
      () => undefined,
    );
    return () => leaving.abort();
  }, [isIdle]);

  return [...unlisted.value, ...listed.value.filter(isStillListed)];
}

function isStillListed(entry: Damaged): boolean {
  if (entry.kind === "run") return runs.value?.some(({ id }) => id === entry.id) ?? false;
  return (
    entry.kind === "dataset" &&
    datasets.value.some(({ reference: { source, pin } }) => source === entry.source && pin === entry.pin)
  );
}
