import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ServedModel } from "../../engines/engine.ts";
import { Alert } from "../components/alert.tsx";
import { bind, TextInput } from "../components/inputs.tsx";
import { useAction } from "../hooks/use-action.ts";
import { AccessFields, AddressField } from "./access-fields.tsx";
import { chooseServerModel, initialAccessInput } from "./access-input.ts";

/** `chosen` is the selected server model, if any, which prefills the fields. */
export function ServerForm({ chosen, onDone }: { chosen?: ServedModel; onDone: () => void }): VNode {
  const name = useSignal(chosen?.servedAs ?? chosen?.name ?? "");
  const typed = useSignal(initialAccessInput(chosen?.endpoint ?? ""));
  const [problem, runAction] = useAction();

  function use(event: Event): void {
    event.preventDefault();
    runAction(() => {
      chooseServerModel(name.value, typed.value);
      onDone();
    });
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
        <AddressField typed={typed} />
        <TextInput label="Its name for the model" {...bind(name)} />
      </div>
      <AccessFields typed={typed} />
      <Alert message={problem} />
      <button type="button" onClick={use}>
        Use this server
      </button>
    </div>
  );
}
