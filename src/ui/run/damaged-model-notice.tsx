import type { VNode } from "preact";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { deleteDownload } from "../state/downloads.ts";
import { active, canResume, resumeRun } from "../state/running.ts";
import { useAttempt } from "../hooks/use-action.ts";

/** Offers to download the model again, for damage that no check detects, such as a file that arrived corrupt. */
export function Unloadable({ record }: { record: RunRecord }): VNode | null {
  const [problem, attempt] = useAttempt();
  const model = record.unloadable;
  if (model === undefined || !canResume(record)) return null;
  return (
    <>
      <div class="controls">
        <span class="status">One of the model's stored files may be damaged.</span>
        <button
          disabled={active.value !== null}
          onClick={() => attempt(deleteDownload(model).then(() => resumeRun(record)))}
        >
          Clear its files and try again
        </button>
      </div>
      <Alert message={problem} />
    </>
  );
}
