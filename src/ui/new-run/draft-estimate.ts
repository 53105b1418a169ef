// Estimates the draft's experiment in a worker of its own.
import { computed, signal } from "@preact/signals";
import type { RunEstimate } from "../../estimate/estimate-text.ts";
import { inNewWorker } from "../../worker/client.ts";
import { describeError } from "../describe-error.ts";
import { datasetsAreReady } from "../state/dataset-choice.ts";
import { parsedDraft } from "../state/draft-experiment.ts";
import { findModel, missingCustomModel } from "../state/draft-models.ts";
import { isTouched } from "../state/draft.ts";
import { pendingEdits } from "../state/pending-edits.ts";
import { activeRun } from "../state/run-actions.ts";

/** How long the draft must stay unchanged before it is estimated. */
const DEBOUNCE_MS = 700;

/** The experiment to estimate, as JSON, or null. An estimate downloads a tokenizer, so a first visit makes none. */
export const experimentToEstimate = computed(() => {
  const { experiment } = parsedDraft.value;
  const isWaiting = !datasetsAreReady.value || missingCustomModel.value || pendingEdits.value.length > 0;
  if (!experiment || !isTouched.value || isWaiting || activeRun.value) return null;
  // Custom models are pinned as they were added. Only a run checks whether their files have changed.
  const models = experiment.models.map((spec) => ({ ...spec, pin: findModel(spec.name)?.custom?.pin ?? null }));
  return JSON.stringify({ ...experiment, models });
});

const latest = signal<{ experiment: string; estimate?: RunEstimate; problem?: string } | null>(null);
const current = computed(() => (latest.value?.experiment === experimentToEstimate.value ? latest.value : null));
export const currentEstimate = computed(() => current.value?.estimate);
export const estimateProblem = computed(() => current.value?.problem);

/** Returns a function that cancels the estimate. */
export function startEstimate(experiment: string, testSpeed: boolean): () => void {
  const cancelled = new AbortController();
  const finish = (result: { estimate?: RunEstimate; problem?: string }): void => {
    if (!cancelled.signal.aborted) latest.value = { experiment, ...result };
  };
  latest.value = null;
  const timer = setTimeout(() => {
    inNewWorker(
      (service) => service.session.estimate(JSON.parse(experiment), { testSpeed }, () => undefined),
      cancelled.signal,
    ).then(
      (estimate) => finish({ estimate }),
      (error: unknown) => finish({ problem: describeError(error) }),
    );
  }, DEBOUNCE_MS);
  return () => {
    clearTimeout(timer);
    cancelled.abort();
  };
}
