import type { VNode } from "preact";
import { saveFile } from "../../io/save-file.ts";
import { STORAGE_IS_FULL } from "../../recovery/quota-guard.ts";
import { addressOf } from "../state/route.ts";
import { setPaused, stopRun } from "../state/running.ts";
import { type Trouble, trouble } from "../state/trouble.ts";

/** Shown above every view, because the user frees storage in the Library. */
export function TroubleView({ shown }: { shown: Trouble }): VNode {
  const dismiss = (
    <button class="small" onClick={() => (trouble.value = null)}>
      Dismiss
    </button>
  );
  if (shown.kind === "restart") {
    return (
      <div class="alert controls">
        <span role="alert">{shown.text}</span>
        {dismiss}
      </div>
    );
  }
  const { file, waiting } = shown;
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
            <a href={addressOf({ view: "library" })}>Make room</a>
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
