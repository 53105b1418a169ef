import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { ModalDialog } from "../components/modal-dialog.tsx";
import { useAction } from "../hooks/use-action.ts";
import { runNames } from "../state/library.ts";
import { renameRun } from "../state/run-actions.ts";
import { modelsAndDatasets } from "./run-and-dataset-titles.ts";

const MAX_LENGTH = 80;

export function RenameRunButton({ run }: { run: RunRecord }): VNode {
  const isOpen = useSignal(false);
  return (
    <>
      <button class="small" onClick={() => (isOpen.value = true)}>
        Rename
      </button>
      {isOpen.value && (
        <ModalDialog title="Name this run" className="rename-dialog" onClose={() => (isOpen.value = false)}>
          <NameForm run={run} />
        </ModalDialog>
      )}
    </>
  );
}

function NameForm({ run }: { run: RunRecord }): VNode {
  const [problem, runAction] = useAction();
  function save(event: SubmitEvent): void {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    runAction(renameRun(run.id, new FormData(form).get("name") as string).then(() => form.closest("dialog")?.close()));
  }
  return (
    <form onSubmit={save}>
      <label class="field">
        <span>Name</span>
        <input
          type="text"
          name="name"
          autofocus
          autocomplete="off"
          maxLength={MAX_LENGTH}
          placeholder={modelsAndDatasets(run)}
          defaultValue={runNames.value.get(run.id) ?? ""}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      </label>
      <p class="hint">
        The name stays in this browser. It is not put inside links or files, but exports are named after it.
      </p>
      <Alert message={problem} />
      <div class="actions">
        <button class="primary">Save</button>
      </div>
    </form>
  );
}
