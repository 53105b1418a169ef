import { withRunLock } from "../../recovery/locks.ts";
import type { RunEnding } from "../../recovery/supervisor.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { ServiceContext } from "./context.ts";

export function list({ store }: ServiceContext): Promise<RunRecord[]> {
  return store.listRuns();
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
