import type { VNode } from "preact";
import { at } from "../../core/lists.ts";
import { leftToRight } from "../../core/text-direction.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { DeleteButton } from "../components/delete-button.tsx";
import { FileButton } from "../components/file-button.tsx";
import { useAction } from "../hooks/use-action.ts";
import { runNames, runs } from "../state/library.ts";
import { routeToHash, query, setQuery } from "../state/route.ts";
import {
  activeRun,
  canResume,
  deleteRun,
  exportRun,
  openRunFile,
  resumeRun,
  describeStatus,
} from "../state/run-actions.ts";
import { hasGpuFor } from "../state/server-models.ts";
import { RenameRunButton } from "./rename-run-button.tsx";
import { formatStartTime, modelsAndDatasets, runTitle } from "./run-and-dataset-titles.ts";

export function PastRuns(): VNode | null {
  const [problem, runAction] = useAction();
  if (runs.value === null) return null;
  const picked = (query.value.compare?.split(",") ?? []).filter((id) => runs.value?.some((run) => run.id === id));
  const [first, second] = picked;
  const pick = (id: string, on: boolean): void =>
    setQuery({ compare: (on ? [...picked, id].slice(-2) : picked.filter((other) => other !== id)).join() || null });

  return (
    <section aria-label="Runs">
      <div class="controls">
        <h2>Past runs</h2>
        {runs.value.length > 1 && (
          <button
            disabled={!second}
            onClick={() => first && second && (location.hash = routeToHash({ view: "compare", ids: [first, second] }))}
          >
            {second ? "Compare the two" : "Tick two to compare"}
          </button>
        )}
        <FileButton text="Open a run file…" onFiles={(files) => runAction(openRunFile(at(files, 0)))} />
      </div>
      <Alert message={problem} />
      {runs.value.length === 0 && <p class="hint">None yet.</p>}
      <ul class="entries plain-list">
        {runs.value.map((run) => (
          <li key={run.id}>
            <input
              type="checkbox"
              aria-label={`Compare ${runTitle(run)}, ${formatStartTime(run)}`}
              checked={picked.includes(run.id)}
              onChange={({ currentTarget }) => pick(run.id, currentTarget.checked)}
            />
            <div>
              <a href={routeToHash({ view: "run", id: run.id })}>{runTitle(run)}</a>
              <p class="hint">{leftToRight(describe(run))}</p>
            </div>
            {canResume(run) && (
              <button
                class="small"
                disabled={activeRun.value !== null || !hasGpuFor(run.experiment)}
                onClick={() => runAction(resumeRun(run))}
              >
                Resume
              </button>
            )}
            <button class="small" onClick={() => runAction(exportRun(run.id))}>
              Export
            </button>
            <RenameRunButton run={run} />
            <DeleteButton
              subject={`the run ${runTitle(run)}`}
              warning={`It was started on ${formatStartTime(run)}. Its results are deleted, and that cannot be undone.`}
              disabled={activeRun.value?.id === run.id}
              onDelete={() => runAction(deleteRun(run.id))}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

function describe(run: RunRecord): string {
  const labels = [...new Set(run.arms.map(({ label }) => label))];
  return [
    ...(runNames.value.has(run.id) ? [modelsAndDatasets(run)] : []),
    labels.length > 5 ? `${labels.length} methods` : labels.join(", "),
    formatStartTime(run),
    `${run.progress.done} of ${run.progress.total} answers`,
    describeStatus(run),
    ...(run.opened ? [`from ${run.opened.file}${run.opened.count > 0 ? ", which does not add up" : ""}`] : []),
  ].join(" · ");
}
