import { useSignal } from "@preact/signals";
import { render, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isWithheld } from "../../engines/servers/access.ts";
import { Alert } from "../components/alert.tsx";
import { bind } from "../components/inputs.tsx";
import { useAction } from "../hooks/use-action.ts";
import { AccessFields, AddressField } from "./access-fields.tsx";
import { allowServer, initialAccessInput } from "./access-input.ts";

/**
 * Asks whether questions may be sent to a server named by a link, a stored run or a saved draft. Returns the server's
 * address, which the user types if it was withheld, or null if the user declines.
 */
export async function showConsentDialog(endpoint: string): Promise<string | null> {
  const container = document.body.appendChild(document.createElement("div"));
  const address = await new Promise<string>((resolve) =>
    render(<ConsentDialog endpoint={endpoint} onClose={resolve} />, container),
  );
  render(null, container);
  container.remove();
  return address || null;
}

function ConsentDialog({ endpoint, onClose }: { endpoint: string; onClose: (address: string) => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const address = useSignal(isWithheld(endpoint) ? "" : endpoint);
  const access = useSignal(initialAccessInput(endpoint));
  const [problem, runAction] = useAction();

  function send(event: Event): void {
    event.preventDefault();
    runAction(() => dialog.current?.close(allowServer(address.value, access.value)));
  }

  return (
    <dialog
      ref={dialog}
      class="consent-dialog"
      aria-labelledby="consent-title"
      onClose={({ currentTarget }) => onClose(currentTarget.returnValue)}
    >
      <form onSubmit={send}>
        <h2 id="consent-title">Send the questions to this server?</h2>
        {isWithheld(endpoint) ? (
          <>
            <p>The model of this run is on a server, whose address was left out when the run was shared.</p>
            <div class="field-row access-fields">
              <AddressField {...bind(address)} />
            </div>
          </>
        ) : (
          <p>
            The model of this run is at <strong>{endpoint}</strong>
          </p>
        )}
        <AccessFields address={address.value} {...bind(access)} />
        <Alert message={problem} />
        <div class="actions">
          <button class="primary">Send them</button>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
        </div>
      </form>
    </dialog>
  );
}
