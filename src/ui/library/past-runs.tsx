import type { VNode } from "preact";
import { at } from "../../core/lists.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { FileButton } from "../components/file-button.tsx";
import { runs } from "../state/library.ts";
import { addressOf, query, setQuery } from "../state/route.ts";
import { active, canResume, deleteRun, exportRun, openRunFile, resumeRun, statusOf } from "../state/running.ts";
import { hasGpuFor } from "../state/served.ts";
import { useAttempt } from "../hooks/use-action.ts";
import { timeOf, titleOf } from "./labels.ts";

export function PastRuns(): VNode | null {
  const [problem, attempt] = useAttempt();
  if (runs.value === null) return null;
  const picked = (query.value.compare?.split(",") ?? []).filter((id) => runs.value?.some((run) => run.id === id));
  const [first, second] = picked;
  const pick = (id: string, on: boolean): void =>
    setQuery({ compare: (on ? [...picked, id].slice(-2) : picked.filter((other) => other !== id)).join() || null });

  return (
    <section aria-label="Runs">
      <div class="controls">
        <h2>Runs</h2>
        {runs.value.length > 1 && (
          <button
            disabled={!second}
            onClick={() => first && second && (location.hash = addressOf({ view: "compare", ids: [first, second] }))}
          >
            {second ? "Compare the two" : "Tick two to compare"}
          </button>
        )}
        <FileButton text="Open a run file…" onFiles={(files) => attempt(openRunFile(at(files, 0)))} />
      </div>
      <Alert message={problem} />
      {runs.value.length === 0 && <p class="hint">None yet.</p>}
      <ul class="entries plain-list">
        {runs.value.map((run) => (
          <li key={run.id}>
            <input
              type="checkbox"
              aria-label={`Compare ${titleOf(run)}, ${timeOf(run)}`}
              checked={picked.includes(run.id)}
              onChange={({ currentTarget }) => pick(run.id, currentTarget.checked)}
            />
            <div>
              <a href={addressOf({ view: "run", id: run.id })}>{titleOf(run)}</a>
              <p class="hint">{describe(run)}</p>
            </div>
            {canResume(run) && (
              <button
                class="small"
                disabled={active.value !== null || !hasGpuFor(run.experiment)}
                onClick={() => attempt(resumeRun(run))}
              >
                Resume
              </button>
            )}
            <button class="small" onClick={() => attempt(exportRun(run.id))}>
              Export
            </button>
            <button
              class="small"
              disabled={active.value?.id === run.id}
              onClick={() =>
                confirm(`Delete the run ${titleOf(run)}? That cannot be undone.`) && attempt(deleteRun(run))
              }
            >
              Delete
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function describe(run: RunRecord): string {
  const labels = [...new Set(run.arms.map(({ label }) => label))];
  return [
    labels.length > 5 ? `${labels.length} methods` : labels.join(", "),
    timeOf(run),
    `${run.progress.done} of ${run.progress.total} answers`,
    statusOf(run),
    ...(run.opened ? [`from ${run.opened.file}${run.opened.count > 0 ? ", which does not add up" : ""}`] : []),
  ].join(" · ");
}
