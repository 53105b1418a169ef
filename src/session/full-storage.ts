// What a run does when nothing more can be stored.
import { toJsonFile } from "../io/large-json.ts";
import { QuotaGuard, STORAGE_IS_FULL } from "../recovery/quota-guard.ts";
import { withoutPrivateAddresses } from "../results/private-addresses.ts";
import { toRunFile } from "../results/run-file/run-file.ts";
import type { Store } from "../storage/store.ts";
import type { RunContext } from "./context.ts";
import type { Recorder } from "./recorder.ts";

export function createQuotaGuard(context: RunContext, id: string, recorder?: () => Recorder): QuotaGuard {
  return new QuotaGuard(
    () => context.store.answers.evictUnused(),
    () => waitForSpace(context, id, recorder?.()),
  );
}

/** Pauses the run and offers its results so far. Rejects if the user stops the run instead of resuming it. */
async function waitForSpace(context: RunContext, id: string, recorder?: Recorder): Promise<void> {
  const { store, runSink, pauses, signal, onEvent } = context;
  // A run that is not stored has nothing to lose.
  if (!pauses || runSink) throw new Error(`${STORAGE_IS_FULL} Delete something in the Library.`);
  signal?.throwIfAborted();
  pauses.pause();
  onEvent({ kind: "full", file: await runFileSoFar(store, id, recorder?.unstored) });
  await pauses.resumed;
  signal?.throwIfAborted();
}

async function runFileSoFar(store: Store, id: string, unstored: Recorder["unstored"]): Promise<Blob | null> {
  const stored = await store.getRun(id);
  if (!stored) return null;
  const record = unstored?.record ?? stored.record;
  const latest = new Map(
    [...stored.items, ...(unstored?.items ?? [])].map((item) => [`${item.arm} ${item.position}`, item]),
  );
  const items = [...latest.values()].sort((a, b) => a.position - b.position);
  const status = record.status === "finished" ? "finished" : "stopped";
  return toJsonFile(withoutPrivateAddresses(toRunFile({ ...record, status }, stored.questions, items)));
}
