// Starts the draft's experiment, and says why it cannot start.
import { computed, signal } from "@preact/signals";
import { InputError } from "../../core/errors.ts";
import { describeError } from "../describe-error.ts";
import { allowDraftServers, typedAccess } from "../model-server/access-input.ts";
import { datasetsAreReady } from "../state/dataset-choice.ts";
import { parsedDraft } from "../state/draft-experiment.ts";
import { canRun, findModel, modelIds } from "../state/draft-models.ts";
import { draft } from "../state/draft.ts";
import { libraryLoaded } from "../state/library.ts";
import { downloading } from "../state/model-downloads.ts";
import { applyPendingEdits } from "../state/pending-edits.ts";
import { startRun } from "../state/run-actions.ts";

/** True from a press of Start until the pending edits are applied. */
export const isApplyingEdits = signal(false);

/** Why the last press of Start failed. Any change to the form clears it. */
export const startProblem = signal<string | null>(null);
for (const input of [draft, typedAccess]) input.subscribe(() => (startProblem.value = null));

/** What the draft waits for: a model or a dataset. Its picker has the details. */
export const notReady = computed(() => {
  const unusable = modelIds.value.find((id) => !canRun(findModel(id)));
  if (unusable !== undefined) return libraryLoaded.value ? `${unusable} cannot run in this browser.` : "Loading…";
  return datasetsAreReady.value ? null : "The questions are not ready.";
});

export async function startDraft(): Promise<void> {
  startProblem.value = null;
  isApplyingEdits.value = true;
  try {
    const isApplied = await applyPendingEdits().finally(() => (isApplyingEdits.value = false));
    const { experiment, problem } = parsedDraft.value;
    if (!isApplied || notReady.value !== null) return;
    if (!experiment) throw new InputError(problem);
    const allowed = allowDraftServers(modelIds.value);
    // The run continues the download itself.
    downloading.value?.cancel();
    await startRun(experiment, { extends: draft.value.extends }, allowed);
  } catch (error) {
    startProblem.value = describeError(error);
  }
}
