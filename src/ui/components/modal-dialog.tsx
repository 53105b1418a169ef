import type { RenderableProps, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

type Props = RenderableProps<{ title: string; className: string; onClose: () => void }>;

/** Opens when mounted. Its Close button, Escape and a click outside all close it. */
export function ModalDialog({ title, className, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={className} aria-label={title} onClose={onClose} closedby="any">
      <div class="dialog-head">
        <h2>{title}</h2>
        <button onClick={() => dialog.current?.close()}>Close</button>
      </div>
      {children}
    </dialog>
  );
}
