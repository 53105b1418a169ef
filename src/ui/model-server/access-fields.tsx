import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT } from "../../engines/servers/access.ts";
import { bindField, CheckInput, NumberInput, TextInput } from "../components/inputs.tsx";
import { exposesKey, withAddress, type AccessInput } from "./access-input.ts";
import "./model-server.css";

export function AddressField({ typed }: { typed: Signal<AccessInput> }): VNode {
  const { address } = typed.value;
  const change = (text: string): void => void (typed.value = withAddress(typed.value, text));
  return <TextInput label="Server address" empty="http://localhost:8080/v1" value={address} onChange={change} />;
}

export function AccessFields({ typed }: { typed: Signal<AccessInput> }): VNode {
  const { address, key } = typed.value;
  return (
    <>
      <div class="field-row access-fields">
        <label class="field">
          <span>Key, if it needs one</span>
          <input
            type="password"
            autocomplete="off"
            value={key}
            onInput={({ currentTarget }) => (typed.value = { ...typed.value, key: currentTarget.value })}
          />
        </label>
        <NumberInput label="Requests at once" empty={`${DEFAULT_CONCURRENCY}`} {...bindField(typed, "concurrency")} />
        <NumberInput label="Timeout (seconds)" empty={`${DEFAULT_TIMEOUT}`} {...bindField(typed, "timeout")} />
      </div>
      {exposesKey(address, key) && (
        <CheckInput
          label="Send the key unencrypted: over http, others on the network can read it"
          {...bindField(typed, "unencrypted")}
        />
      )}
      <p class="hint">The key goes to this address alone, and is forgotten when the page is closed or reloaded.</p>
    </>
  );
}
