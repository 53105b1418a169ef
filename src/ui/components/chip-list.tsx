import type { VNode } from "preact";

interface Props {
  /** What adding one is called. */
  label: string;
  names: readonly string[];
  /** Each one's title by value. */
  choices: Record<string, string>;
  onAdd: (value: string) => void;
  onRemove: (index: number) => void;
}

/** The things that a run has besides its first. */
export function Chips({ label, names, choices, onAdd, onRemove }: Props): VNode {
  return (
    <div class="chips">
      {names.map((name, index) => (
        <button key={name} type="button" aria-label={`Remove ${name}`} onClick={() => onRemove(index)}>
          {name} ×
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
        {Object.entries(choices).map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    </div>
  );
}
