import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT } from "../../engines/servers/access.ts";
import { CheckInput, NumberInput, TextInput } from "../components/inputs.tsx";
import { exposesKey, isSameHost, type AccessInput } from "./access-input.ts";
import "./model-server.css";

export function AddressField({ address, typed }: { address: Signal<string>; typed: Signal<AccessInput> }): VNode {
  function change(text: string): void {
    if (URL.canParse(address.value) && !isSameHost(address.value, text))
      typed.value = { ...typed.value, key: "", unencrypted: false };
    address.value = text;
  }
  return <TextInput label="Server address" empty="http://localhost:8080/v1" value={address.value} onChange={change} />;
}

export function AccessFields({ endpoint, typed }: { endpoint: string; typed: Signal<AccessInput> }): VNode {
  const { key, unencrypted, concurrency, timeout } = typed.value;
  const change = (changes: Partial<AccessInput>): void => void (typed.value = { ...typed.value, ...changes });
  return (
    <>
      <div class="field-row access-fields">
        <label class="field">
          <span>Key, if it needs one</span>
          <input
            type="password"
            autocomplete="off"
            value={key}
            onInput={({ currentTarget }) => change({ key: currentTarget.value })}
          />
        </label>
        <NumberInput
          label="Requests at once"
          empty={String(DEFAULT_CONCURRENCY)}
          value={concurrency}
          onChange={(value) => change({ concurrency: value })}
        />
        <NumberInput
          label="Timeout (seconds)"
          empty={String(DEFAULT_TIMEOUT)}
          value={timeout}
          onChange={(value) => change({ timeout: value })}
        />
      </div>
      {exposesKey(endpoint, key) && (
        <CheckInput
          label="Send the key unencrypted: over http, others on the network can read it"
          value={unencrypted}
          onChange={(value) => change({ unencrypted: value })}
        />
      )}
      <p class="hint">The key goes to this address alone, and is forgotten when the page is closed or reloaded.</p>
    </>
  );
}
