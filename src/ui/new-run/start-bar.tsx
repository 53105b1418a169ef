import type { VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";
import { Alert } from "../components/alert.tsx";
import { parsedDraft } from "../state/draft-experiment.ts";
import { pendingEdits } from "../state/pending-edits.ts";
import { activeRun, stopRun } from "../state/run-actions.ts";
import { isApplyingEdits, notReady, startProblem } from "./start-draft.ts";
import { summarise } from "./summarise-experiment.ts";

export function StartBar(): VNode {
  const isStarting = activeRun.value?.id === null;
  const isBusy = activeRun.value !== null || isApplyingEdits.value;
  return (
    <div class="start-bar">
      <Alert message={startProblem.value} />
      <div class="actions">
        <button class="primary" disabled={isBusy || (notReady.value !== null && pendingEdits.value.length === 0)}>
          {isStarting || isApplyingEdits.value ? "Starting…" : "Start"}
        </button>
        {isStarting && (
          <button type="button" onClick={stopRun}>
            Cancel
          </button>
        )}
        <span class="hint">{leftToRight(describeStart() ?? "")}</span>
      </div>
    </div>
  );
}

function describeStart(): string | null {
  const run = activeRun.value;
  if (run) return run.id === null ? (run.progress?.text ?? null) : "A run is under way.";
  const edits = pendingEdits.value.map(({ description }) => description);
  if (edits.length > 0) return `Start first ${edits.join(" and ")}.`;
  const { experiment, problem } = parsedDraft.value;
  if (!experiment) return problem === startProblem.value ? null : problem;
  return notReady.value ?? summarise(experiment);
}
