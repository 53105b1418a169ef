import type { RenderableProps, VNode } from "preact";

/** The status of a task in progress, such as a text and a progress bar, with a Cancel button beside it. */
export function CancellableStatus({ onCancel, children }: RenderableProps<{ onCancel: () => void }>): VNode {
  return (
    <div class="controls compact">
      <div class="status">{children}</div>
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}
