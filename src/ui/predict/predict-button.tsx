import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { listNotReplayed } from "../../results/not-replayed.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { lazyComponent } from "../components/lazy-component.tsx";

const PredictDialog = lazyComponent(async () => (await import("./predict-dialog.tsx")).PredictDialog);

export function PredictButton({ record }: { record: RunRecord }): VNode {
  const open = useSignal(false);
  // No code is run that the user has not agreed to run.
  const isReplayed = listNotReplayed(record).length === 0;
  return (
    <>
      <button
        title={isReplayed ? "Answer a file that has no key." : "Every method must be replayed first."}
        disabled={!isReplayed}
        onClick={() => (open.value = true)}
      >
        Use this on new rows
      </button>
      {open.value && <PredictDialog record={record} onClose={() => (open.value = false)} />}
    </>
  );
}
