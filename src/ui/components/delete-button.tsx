import { useSignal } from "@preact/signals";
import type { RenderableProps, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  /** What is deleted, such as "the run Llama · ARC". */
  subject: string;
  /** What the user would lose. */
  warning: string;
  /** The button's accessible name, where its text does not tell it from its neighbours. */
  label?: string;
  disabled?: boolean;
  onDelete: () => void;
}

/** A button that asks before it deletes. */
export function DeleteButton({ label, disabled, children = "Delete", ...dialog }: RenderableProps<Props>): VNode {
  const isAsking = useSignal(false);
  return (
    <>
      <button
        type="button"
        class="small"
        aria-label={label}
        disabled={disabled}
        onClick={onFirstClick(() => (isAsking.value = true))}
      >
        {children}
      </button>
      {isAsking.value && <Confirmation {...dialog} onClose={() => (isAsking.value = false)} />}
    </>
  );
}

function Confirmation({ subject, warning, onDelete, onClose }: Props & { onClose: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  function confirm(): void {
    close();
    onDelete();
  }
  return (
    <dialog ref={dialog} role="alertdialog" aria-label={`Delete ${subject}?`} onClose={onClose}>
      <div class="dialog-head">
        <h2>Delete {subject}?</h2>
      </div>
      <p>{warning}</p>
      <div class="actions">
        {/* The first button gets the focus, so pressing Enter twice deletes nothing. */}
        <button type="button" onClick={onFirstClick(close)}>
          Keep it
        </button>
        <button type="button" class="primary" onClick={onFirstClick(confirm)}>
          Delete
        </button>
      </div>
    </dialog>
  );
}

/** The second click of a double-click lands on whatever the first one put under the pointer, so it is ignored. */
function onFirstClick(action: () => unknown): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail <= 1) action();
  };
}
