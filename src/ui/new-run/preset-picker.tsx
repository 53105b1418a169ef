import type { VNode } from "preact";
import { groupBy } from "../../core/lists.ts";
import { PRESETS, type Size } from "../../presets/registry.ts";
import { ChoiceInput, OptionGroup } from "../components/inputs.tsx";
import { changeSettings, draft, loadPreset } from "../state/draft.ts";
import { libraryLoaded } from "../state/library.ts";

const SIZE_TITLES: Record<Size, string> = { laptop: "For a laptop", paper: "As in the paper" };

export function PresetPicker(): VNode {
  const preset = PRESETS.find(({ name }) => name === draft.settings.value.preset);
  const size = draft.size.value;
  function choose(name: string): void {
    if (name === "") changeSettings({ preset: undefined });
    else loadPreset(name, name === "quick" ? "laptop" : size);
  }
  return (
    <fieldset>
      <legend>Experiment</legend>
      <div class="field-row">
        <ChoiceInput label="Preset" value={preset?.name ?? ""} disabled={!libraryLoaded.value} onChange={choose}>
          {[...groupBy(PRESETS, ({ group }) => group)].map(([group, presets]) => (
            <OptionGroup key={group} label={group} choices={new Map(presets.map(({ name, title }) => [name, title]))} />
          ))}
          <option value="">None</option>
        </ChoiceInput>
        {preset && preset.name !== "quick" && (
          <ChoiceInput
            label="Size"
            value={size}
            choices={SIZE_TITLES}
            onChange={(chosen) => loadPreset(preset.name, chosen as Size)}
          />
        )}
      </div>
      {preset && (
        <p class="hint">
          {preset.summary} {size === "paper" && preset.missing} Anything below can be changed.
        </p>
      )}
    </fieldset>
  );
}
