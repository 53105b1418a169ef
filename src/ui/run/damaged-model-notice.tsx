import type { VNode } from "preact";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { useAction } from "../hooks/use-action.ts";
import { deleteDownload } from "../state/model-downloads.ts";
import { activeRun, canResume, resumeRun } from "../state/run-actions.ts";

/** Offers to download the model again, for damage that no check detects, such as a file that arrived corrupt. */
export function DamagedModelNotice({ record }: { record: RunRecord }): VNode | null {
  const [problem, runAction] = useAction();
  const model = record.unloadable;
  if (model === undefined || !canResume(record)) return null;
  return (
    <>
      <div class="controls">
        <span class="status">One of the model's stored files may be damaged.</span>
        <button
          disabled={activeRun.value !== null}
          onClick={() => runAction(deleteDownload(model).then(() => resumeRun(record)))}
        >
          Clear its files and try again
        </button>
      </div>
      <Alert message={problem} />
    </>
  );
}
