import type { VNode } from "preact";
import { saveFile } from "../../io/save-file.ts";
import { STORAGE_IS_FULL } from "../../recovery/quota-guard.ts";
import { routeToHash } from "../state/route.ts";
import { type RecoveryNotice, recoveryNotice, setPaused, stopRun } from "../state/run-actions.ts";

/** Shown above every view, because the user frees storage in the Library. */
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
  const { file, waiting } = notice;
  return (
    <section class="alert" aria-label="Storage is full">
      <p role="alert">
        {STORAGE_IS_FULL}{" "}
        {waiting
          ? "The run is paused, and nothing is lost. Delete models or runs in the Library, or free some disk space, and go on."
          : "The stopped run's latest answers could not be stored, and last only as long as this message."}
      </p>
      <div class="controls compact">
        {file && (
          <button class="small" onClick={() => saveFile(file, "winnow-so-far.json")}>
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
