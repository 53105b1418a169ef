import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { messageOf } from "../../core/errors.ts";
import type { ServedModel } from "../../engines/engine.ts";
import { Alert } from "../components/alert.tsx";
import { TextInput } from "../components/inputs.tsx";
import { AccessFields, AddressField } from "./access-fields.tsx";
import { chooseServerModel, initialAccessInput } from "./access-input.ts";

/** `chosen` is the selected server model, if any, which prefills the fields. */
export function ServerForm({ chosen, onDone }: { chosen?: ServedModel; onDone: () => void }): VNode {
  const address = useSignal(chosen?.endpoint ?? "");
  const name = useSignal(chosen?.servedAs ?? chosen?.name ?? "");
  const typed = useSignal(initialAccessInput(address.value));
  const problem = useSignal<string | null>(null);

  function use(event: Event): void {
    event.preventDefault();
    try {
      chooseServerModel(address.value, name.value, typed.value);
      onDone();
    } catch (error) {
      problem.value = messageOf(error);
    }
  }

  return (
    <div
      class="server-form"
      role="group"
      aria-label="A server"
      onKeyDown={(event) => event.key === "Enter" && use(event)}
    >
      <p class="hint">
        An OpenAI-compatible server, such as vLLM, SGLang or llama.cpp, runs the model in place of this browser. The
        questions are sent to it when the run starts.
      </p>
      <div class="field-row access-fields">
        <AddressField address={address} typed={typed} />
        <TextInput label="Its name for the model" value={name.value} onChange={(text) => (name.value = text)} />
      </div>
      <AccessFields endpoint={address.value} typed={typed} />
      <Alert message={problem.value} />
      <button type="button" onClick={use}>
        Use this server
      </button>
    </div>
  );
}
