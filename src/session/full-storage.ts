// What a run does when nothing more can be stored, or when the browser has deleted what was stored.
import { at } from "../core/lists.ts";
import type { DatasetSummary } from "../datasets/sources/open-dataset.ts";
import { toJsonFile } from "../io/large-json.ts";
import { isOutOfSpace, STORAGE_IS_FULL } from "../io/out-of-space.ts";
import { QuotaGuard } from "../recovery/quota-guard.ts";
import { withoutPrivateAddresses } from "../results/private-addresses.ts";
import { packClasses } from "../results/run-file/classes.ts";
import { toRunFile } from "../results/run-file/run-file.ts";
import type { Store } from "../storage/store.ts";
import type { RunContext } from "./context.ts";
import type { PlannedRun } from "./prepare.ts";
import type { Recorder } from "./recorder.ts";

/** A run that has been stored, with all that it takes to store it again. */
export interface StartedRun extends PlannedRun {
  id: string;
  recorder: Recorder;
  /** The stored datasets, as they were when it started. */
  summaries: DatasetSummary[];
}

export function createQuotaGuard(context: RunContext, started?: () => StartedRun | undefined): QuotaGuard {
  return new QuotaGuard(
    () => context.store.answers.evictUnused(),
    () => waitForSpace(context, started?.()),
  );
}

/** Pauses the run and offers its results so far. Rejects if the user stops the run instead of resuming it. */
async function waitForSpace(context: RunContext, run: StartedRun | undefined): Promise<void> {
  const { store, runSink, pauses, signal, onEvent } = context;
  // A run that is not stored has nothing to lose.
  if (!pauses || runSink) throw new Error(`${STORAGE_IS_FULL} Delete something in the Runs tab.`);
  signal?.throwIfAborted();
  pauses.pause();
  const storedIds = await store.runIds().catch(() => null);
  const wasCleared = run !== undefined && storedIds?.includes(run.id) === false;
  if (wasCleared) run.recorder.forgetStored();
  onEvent({ kind: "full", file: run ? await runFileSoFar(store, run) : null, wasCleared });
  await pauses.resumed;
  signal?.throwIfAborted();
  if (!wasCleared) return;
  await storeAgain(store, run).catch((error: unknown) => {
    // The next write then fails too, and the user is asked again.
    if (!isOutOfSpace(error)) throw error;
  });
}

async function runFileSoFar(store: Store, { id, recorder, plan }: StartedRun): Promise<Blob | null> {
  const run = recorder.isBehind ? await store.getRun(id).catch(() => null) : recorder.soFar();
  if (!run) return null;
  const status = run.record.status === "finished" ? "finished" : "stopped";
  return toJsonFile(
    packClasses(withoutPrivateAddresses(toRunFile({ ...run.record, status }, plan.questions, run.items))),
  );
}

async function storeAgain(store: Store, { recorder, plan, loaded, summaries }: StartedRun): Promise<void> {
  for (const [index, { pin, demos }] of plan.experiment.datasets.entries()) {
    const { questions, training } = at(loaded, index);
    for (const summary of summaries) {
      if (summary.reference.pin === pin) await store.putDataset({ summary, questions: [...questions] });
      else if (summary.reference.pin === demos?.pin && training)
        await store.putDataset({ summary, questions: [...training] });
    }
  }
  const run = recorder.soFar();
  if (run) await store.createRun(run.record, plan.questions, run.items);
}
