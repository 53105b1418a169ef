import type { VNode } from "preact";
import { STORAGE_IS_FULL } from "../../io/out-of-space.ts";
import { showGlobalError } from "../state/library.ts";
import { routeToHash } from "../state/route.ts";
import { exportRun, type RecoveryNotice, recoveryNotice, setPaused, stopRun } from "../state/run-actions.ts";

const CLEARED =
  "The browser has deleted Winnow's stored runs, question sets and models, as it does when the disk is full or site " +
  "data is cleared. Going on stores this run and its questions again.";

/** Shown above every view, because the user frees storage in the Runs tab. */
export function RecoveryBanner({ notice }: { notice: RecoveryNotice }): VNode {
  const dismiss = (
    <button class="small" onClick={() => (recoveryNotice.value = null)}>
      Dismiss
    </button>
  );
  if (notice.kind === "restart") {
    return (
      <div class="alert controls">
        <span role="alert">{notice.text}</span>
        {dismiss}
      </div>
    );
  }
  const { file, run, waiting, wasCleared } = notice;
  return (
    <section class="alert" aria-label="Storage is full">
      <p role="alert">
        {wasCleared ? CLEARED : STORAGE_IS_FULL}{" "}
        {waiting
          ? "The run is paused, and this tab has its answers, so keep it open. Free some disk space, or delete models or runs in the Runs tab, and go on."
          : "The stopped run's latest answers could not be stored, and last only as long as this message."}
      </p>
      <div class="controls compact">
        {file && run && (
          <button class="small" onClick={() => void exportRun(run).catch(showGlobalError)}>
            Save everything so far
          </button>
        )}
        {waiting ? (
          <>
            <a href={routeToHash({ view: "library" })}>Make room</a>
            <button class="small" onClick={() => setPaused(false)}>
              Go on
            </button>
            <button class="small" onClick={stopRun}>
              Give up
            </button>
          </>
        ) : (
          dismiss
        )}
      </div>
    </section>
  );
}
