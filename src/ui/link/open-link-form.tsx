import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { at } from "../../core/lists.ts";
import { findLink } from "../../links/encoding/url-hash.ts";
import { Alert } from "../components/alert.tsx";
import { FileButton } from "../components/file-button.tsx";
import { useAction } from "../hooks/use-action.ts";
import { openRunFile } from "../state/run-actions.ts";

/** Accepts a link from any origin, such as somebody else's localhost. */
export function OpenLinkForm(): VNode {
  const pasted = useSignal("");
  const [problem, runAction] = useAction();

  function open(event: Event): void {
    event.preventDefault();
    runAction(() => (location.hash = findLink(pasted.value)));
  }

  return (
    <form onSubmit={open}>
      <h1>Open a link</h1>
      <p class="lead">
        A link to a run opens here wherever it was made, even if it starts with localhost. You see its results first,
        and nothing is downloaded or run until you agree.
      </p>
      <label class="field">
        <span>The link, or the message that holds it</span>
        <textarea class="link-text" rows={5} onInput={({ currentTarget }) => (pasted.value = currentTarget.value)} />
      </label>
      <Alert message={problem} />
      <div class="actions">
        <button class="primary" disabled={pasted.value.trim() === ""}>
          Open
        </button>
        <FileButton text="Open a run file or a saved link…" onFiles={(files) => runAction(openRunFile(at(files, 0)))} />
      </div>
    </form>
  );
}
