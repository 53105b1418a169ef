import type { VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { useAction } from "../hooks/use-action.ts";
import { ShareButton } from "../link/share-dialog.tsx";
import { PredictButton } from "../predict/predict-button.tsx";
import { activeRun, canResume, paused, resumeRun, setPaused, describeStatus, stopRun } from "../state/run-actions.ts";
import { hasGpuFor } from "../state/server-models.ts";
import { ExportMenu } from "./export-menu.tsx";
import { ExtendButton } from "./extend-button.tsx";

export function RunControls({ record }: { record: RunRecord }): VNode {
  const [problem, runAction] = useAction();
  const progress = activeRun.value?.id === record.id ? activeRun.value.progress : null;
  const counts = `${record.progress.done.toLocaleString("en-US")} of ${record.progress.total.toLocaleString("en-US")} answers`;
  const state = progress ? (paused.value ? "paused" : null) : describeStatus(record);

  return (
    <>
      <div class="controls">
        <div class="status">
          {/* Screen readers announce a change of state, but not every answer. */}
          <span role="status">{state && `Run ${state}: ${counts}`}</span>
          {!state && <span>{leftToRight(progress?.text ?? "")}</span>}
          {progress && <progress aria-label="Progress" max={1} value={progress.fraction ?? undefined} />}
        </div>
        {progress && (
          <>
            <button disabled={progress.stage !== "asking"} onClick={() => setPaused(!paused.value)}>
              {paused.value ? "Resume" : "Pause"}
            </button>
            <button onClick={stopRun}>Stop</button>
          </>
        )}
        {canResume(record) && (
          <button
            disabled={activeRun.value !== null || !hasGpuFor(record.experiment)}
            onClick={() => runAction(resumeRun(record))}
          >
            Resume
          </button>
        )}
        {record.status === "finished" && <PredictButton record={record} />}
        {!progress && <ExtendButton record={record} />}
        <ShareButton record={record} />
        <ExportMenu key={record.id} record={record} runAction={runAction} />
      </div>
      <Alert message={problem} />
    </>
  );
}
