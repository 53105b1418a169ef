import type { VNode } from "preact";
import { type Setting, SETTING_KEYS, type SettingKey, SETTINGS } from "../../experiment/settings.ts";
import { ChoiceInput } from "../components/inputs.tsx";
import { draft, updateDraft } from "../state/draft.ts";
import { SettingInput } from "./setting-input.tsx";

/** The pickers and the stopping fields show these. */
const SHOWN_ELSEWHERE: SettingKey[] = ["limit", "shots", "context", "until", "margin", "minutes", "baseline"];
const SHOWN_HERE = [...new Set<SettingKey>(["options", "repeats", ...SETTING_KEYS])].filter(
  (key) => !SHOWN_ELSEWHERE.includes(key),
);

/** By the JSON of `skipReferring`. */
const SKIP_REFERRING_TITLES = { null: "Leave out if options move", true: "Leave out", false: "Keep" };

export function MoreSettings(): VNode {
  return (
    <details class="more">
      <summary>More settings</summary>
      <div class="fields">{inputsOfKind("number", "number-or-all", "list", "choice")}</div>
      {inputsOfKind("text")}
      <ChoiceInput
        label='Questions with an option like "none of the above"'
        choices={SKIP_REFERRING_TITLES}
        value={JSON.stringify(draft.value.skipReferring)}
        onChange={(json) => updateDraft({ skipReferring: JSON.parse(json) as boolean | null })}
      />
      {inputsOfKind("switch")}
    </details>
  );
}

function inputsOfKind(...kinds: Setting["input"][]): VNode[] {
  const keys = SHOWN_HERE.filter((key) => kinds.includes(SETTINGS[key].input));
  return keys.map((key) => <SettingInput key={key} name={key} />);
}
