import type { VNode } from "preact";
import { keptRelease } from "./state/offline.ts";
import { active } from "./state/running.ts";

export function OfflineNote(): VNode | null {
  if (keptRelease.value === null) return null;
  return (
    <footer class="hint">
      {keptRelease.value === "this" ? (
        "Winnow works offline in this browser, with the models and sets that you have downloaded."
      ) : (
        <>
          A newer version of Winnow is ready.{" "}
          {active.value ? (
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
