import type { VNode } from "preact";
import { cachedRelease } from "./state/offline-cache.ts";
import { activeRun } from "./state/run-actions.ts";

export function OfflineStatus(): VNode | null {
  if (cachedRelease.value === null) return null;
  return (
    <footer class="hint">
      {cachedRelease.value === "this" ? (
        "Winnow works offline in this browser, with the models and sets that you have downloaded."
      ) : (
        <>
          A newer version of Winnow is ready.{" "}
          {activeRun.value ? (
            "This run goes on as it is; reload when it is over."
          ) : (
            <button class="small" onClick={() => location.reload()}>
              Reload
            </button>
          )}
        </>
      )}
    </footer>
  );
}
