// What a run does when nothing more can be stored.
import { toJsonFile } from "../io/large-json.ts";
import { withoutPrivateAddresses } from "../results/private-addresses.ts";
import { toRunFile } from "../results/run-file/run-file.ts";
import type { Store } from "../storage/store.ts";
import type { Recorder } from "./recorder.ts";
import type { RunContext } from "./run.ts";
import { STORAGE_IS_FULL } from "../recovery/quota-guard.ts";

/** Offers all that is done, and waits to be told to go on. Rejects if the run is stopped instead. */
export async function waitForSpace(context: RunContext, id: string, recorder?: Recorder): Promise<void> {
  const { store, keeper, gate, signal, onEvent } = context;
  // A trial has nothing to lose.
  if (!gate || keeper) throw new Error(`${STORAGE_IS_FULL} Delete something in the Library.`);
  signal?.throwIfAborted();
  gate.close();
  onEvent({ kind: "full", file: await runFileSoFar(store, id, recorder?.unstored) });
  await gate.waiting;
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
  const file = withoutPrivateAddresses(toRunFile({ ...record, status }, stored.questions, items));
  return toJsonFile(file);
}
