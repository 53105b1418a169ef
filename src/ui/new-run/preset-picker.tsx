import type { VNode } from "preact";
import { groupBy } from "../../core/lists.ts";
import { PRESETS, type Size } from "../../presets/registry.ts";
import { ChoiceInput, OptionGroup } from "../components/inputs.tsx";
import { changeSize, currentPreset, isPresetChanged, loadPreset } from "../state/draft-presets.ts";
import { draft, updateDraft } from "../state/draft.ts";
import { libraryLoaded } from "../state/library.ts";

const SIZE_TITLES: Record<Size, string> = { laptop: "For a laptop", paper: "As in the paper" };

/** A changed preset has an option of its own, so that picking the preset again resets the form. */
const CHANGED = "changed";

export function PresetPicker(): VNode {
  const preset = currentPreset.value;
  const { size } = draft.value;
  const isChanged = isPresetChanged.value;
  function choose(name: string): void {
    const chosen = PRESETS.find((candidate) => candidate.name === name);
    if (chosen) loadPreset(chosen);
    else if (name === "") updateDraft({ preset: undefined });
  }
  return (
    <fieldset>
      <legend>Experiment</legend>
      <div class="field-row">
        <ChoiceInput
          label="Preset"
          value={isChanged ? CHANGED : (preset?.name ?? "")}
          disabled={!libraryLoaded.value}
          onChange={choose}
        >
          {isChanged && <option value={CHANGED}>{preset?.title} (changed)</option>}
          {[...groupBy(PRESETS, ({ group }) => group)].map(([group, presets]) => (
            <OptionGroup key={group} label={group} choices={new Map(presets.map(({ name, title }) => [name, title]))} />
          ))}
          <option value="">None</option>
        </ChoiceInput>
        {preset && preset.name !== "quick" && !draft.value.extends && (
          <ChoiceInput
            label="Size"
            value={size}
            choices={SIZE_TITLES}
            disabled={!libraryLoaded.value}
            onChange={(chosen) => changeSize(preset, chosen as Size)}
          />
        )}
      </div>
      {preset && (
        <p class="hint">
          {isChanged
            ? "Pick the preset again to undo your changes."
            : `${preset.summary} ${(size === "paper" && preset.missing) || ""} Anything below can be changed.`}
        </p>
      )}
    </fieldset>
  );
}
