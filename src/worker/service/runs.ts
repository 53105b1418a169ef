import { printable } from "../../core/format-text.ts";
import { withRunLock } from "../../recovery/locks.ts";
import type { RunEnding } from "../../recovery/supervisor.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { DamagedRunError } from "../../storage/store.ts";
import type { ServiceContext } from "./context.ts";

export function list({ store }: ServiceContext): Promise<RunRecord[]> {
  return store.listRuns();
}

export function names({ store }: ServiceContext): Promise<Map<string, string>> {
  return store.listNames();
}

export function rename({ store }: ServiceContext, id: string, name: string): Promise<void> {
  return store.putName(id, printable(name).trim());
}

/** For a run that `list` leaves out. */
export async function whyMissing({ store }: ServiceContext, id: string): Promise<string> {
  if ((await store.runIds()).includes(id)) return new DamagedRunError().message;
  return "That run is not stored in this browser. It has been deleted, or was made somewhere else.";
}

export function remove({ store }: ServiceContext, id: string): Promise<void> {
  return withRunLock(id, () => store.deleteRun(id));
}

/** Records how a run ended, for a worker that could not. */
export function storeEnding({ store }: ServiceContext, id: string, ending: RunEnding): Promise<RunRecord | undefined> {
  return withRunLock(id, async () => {
    const stored = await store.getRecord(id);
    if (!stored || stored.status === "finished") return stored;
    const record = { ...stored, ...ending };
    await store.updateRun(record, []);
    return record;
  });
}
