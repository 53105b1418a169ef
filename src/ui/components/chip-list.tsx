import type { VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";
import { toOptions, type Choices } from "./inputs.tsx";

interface Props {
  /** The drop-down's label, such as "Add a model". */
  label: string;
  names: readonly string[];
  /** Titles of the items that can be added, by value. */
  choices: Choices;
  onAdd: (value: string) => void;
  onRemove: (index: number) => void;
}

/** Removable chips, and a drop-down that adds one. The form lists its extra models and datasets this way. */
export function ChipList({ label, names, choices, onAdd, onRemove }: Props): VNode {
  return (
    <div class="chips">
      {names.map((name, index) => (
        <button key={index} type="button" aria-label={`Remove ${name}`} onClick={() => onRemove(index)}>
          {leftToRight(name)} ×
        </button>
      ))}
      <select
        aria-label={label}
        value=""
        onChange={({ currentTarget: select }) => {
          onAdd(select.value);
          select.value = "";
        }}
      >
        <option value="" disabled>
          {label}…
        </option>
        {toOptions(choices)}
      </select>
    </div>
  );
}
