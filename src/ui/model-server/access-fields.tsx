import type { VNode } from "preact";
import { DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT } from "../../engines/servers/access.ts";
import { type Binding, CheckInput, NumberInput, TextInput } from "../components/inputs.tsx";
import { type AccessInput, exposesKey, isKeyForOtherHost, LIMIT_LABELS, originOf } from "./access-input.ts";
import "./model-server.css";

export function AddressField(props: Binding<string>): VNode {
  return <TextInput label="Server address" empty="http://localhost:8080/v1" spellcheck={false} {...props} />;
}

export function AccessFields({ address, value, onChange }: Binding<AccessInput> & { address: string }): VNode {
  const origin = originOf(address);
  const change = (changes: Partial<AccessInput>): void => onChange({ ...value, ...changes });
  const limit = (key: keyof typeof LIMIT_LABELS, usual: number): VNode => (
    <NumberInput
      label={LIMIT_LABELS[key]}
      empty={String(usual)}
      value={value[key]}
      onChange={(typed) => change({ [key]: typed })}
    />
  );
  return (
    <>
      <div class="field-row access-fields">
        <label class="field">
          <span>Key, if it needs one</span>
          <input
            type="password"
            autocomplete="off"
            value={value.key}
            onInput={({ currentTarget }) => change({ key: currentTarget.value, keyOrigin: origin })}
          />
        </label>
        {limit("concurrency", DEFAULT_CONCURRENCY)}
        {limit("timeout", DEFAULT_TIMEOUT)}
      </div>
      {isKeyForOtherHost(address, value) && (
        <div class="controls compact">
          <span class="hint">The key was entered for {value.keyOrigin}.</span>
          <button type="button" class="small" onClick={() => change({ keyOrigin: origin })}>
            Use it for this address
          </button>
        </div>
      )}
      {exposesKey(address, value) && (
        <CheckInput
          label="Send the key unencrypted: over http, others on the network can read it"
          value={value.unencryptedOrigin === origin}
          onChange={(agrees) => change({ unencryptedOrigin: agrees ? origin : null })}
        />
      )}
      <p class="hint">The key goes to this address alone, and is forgotten when the page is closed or reloaded.</p>
    </>
  );
}
