// Saves the draft in sessionStorage, and restores it after a reload.
import { effect } from "@preact/signals";
import { addressProblem } from "../../engines/servers/access.ts";
import { isUnknown } from "../../methods/registry.ts";
import { type Draft, draft, isTouched, updateDraft } from "./draft.ts";
import { tryStorage } from "./try-storage.ts";

/** Raise the number when `Draft` changes incompatibly. A tab that is reloaded into that release starts a new draft. */
const KEY = "winnow-draft-2";

export function initializeDraft(): void {
  tryStorage(() => {
    const saved = JSON.parse(sessionStorage.getItem(KEY) ?? "") as Draft;
    if (saved.methods.some(isUnknown)) return;
    // JSON leaves out a preset of undefined, and a later release may have more settings.
    updateDraft({ preset: undefined, ...saved, settings: { ...draft.value.settings, ...saved.settings } });
  });
  effect(() => {
    const json = JSON.stringify(withoutSecrets(draft.value));
    if (isTouched.value) tryStorage(() => sessionStorage.setItem(KEY, json));
  });
}

/** An invalid address may hold a password. */
function withoutSecrets(current: Draft): Draft {
  const servers = Object.entries(current.servers).map(
    ([id, server]) => [id, addressProblem(server.address) === null ? server : { ...server, address: "" }] as const,
  );
  return { ...current, servers: Object.fromEntries(servers) };
}
