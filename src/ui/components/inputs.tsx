import type { Signal } from "@preact/signals";
import type { RenderableProps, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { leftToRight } from "../../core/text-direction.ts";

export interface Binding<T> {
  value: T;
  onChange: (value: T) => void;
}

type InputProps<T> = Binding<T> & { label: string };

/** The props that make an input show and edit a signal. */
export function bind<T>(signal: Signal<T>): Binding<T> {
  return { value: signal.value, onChange: (value) => (signal.value = value) };
}

/** Like `bind`, for one field of the object that a signal holds. */
export function bindField<T, Key extends keyof T>(signal: Signal<T>, key: Key): Binding<T[Key]> {
  return { value: signal.value[key], onChange: (value) => (signal.value = { ...signal.value, [key]: value }) };
}

/** A null `value` is an empty field, which shows `empty` as its placeholder. */
export function NumberInput({ label, value, onChange, empty }: InputProps<number | null> & { empty?: string }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const numberIn = (input: HTMLInputElement): number | null => (input.value === "" ? null : input.valueAsNumber);
  // Not a `value` prop, which would rewrite "0.0" as "0" while the user types "0.05".
  useLayoutEffect(() => {
    if (field.current && numberIn(field.current) !== value) field.current.value = String(value ?? "");
  });
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        step="any"
        placeholder={empty}
        ref={field}
        onInput={({ currentTarget }) => onChange(numberIn(currentTarget))}
      />
    </label>
  );
}

/** The values, or titles by value. A Map keeps its order even where the values are whole numbers. */
export type Choices = readonly string[] | Record<string, string> | Map<string, string>;

type ChoiceProps = RenderableProps<
  Omit<InputProps<string>, "value"> & { value?: string; choices?: Choices; disabled?: boolean }
>;

/** A drop-down list of `choices`, followed by any options or option groups given as children. */
export function ChoiceInput({ label, value, onChange, choices = [], disabled, children }: ChoiceProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} disabled={disabled} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {toOptions(choices)}
        {children}
      </select>
    </label>
  );
}

/** Renders nothing if there are no choices. */
export function OptionGroup({ label, choices }: { label: string; choices: Choices }): VNode | null {
  const options = toOptions(choices);
  return options.length > 0 ? <optgroup label={label}>{options}</optgroup> : null;
}

export function toOptions(choices: Choices): VNode[] {
  if (Array.isArray(choices)) return toOptions(new Map(choices.map((choice: string) => [choice, choice])));
  return Array.from(choices instanceof Map ? choices : Object.entries(choices), ([value, title]) => (
    <option key={value} value={value}>
      {leftToRight(title)}
    </option>
  ));
}

export function CheckInput({ label, value, onChange }: InputProps<boolean>): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      <span>{label}</span>
    </label>
  );
}

interface TextProps extends InputProps<string> {
  empty?: string;
  spellcheck?: boolean;
  /** Called on Enter, which then does not submit the form. */
  onEnter?: () => void;
}

export function TextInput({ label, value, onChange, empty, spellcheck, onEnter }: TextProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        placeholder={empty}
        value={value}
        spellcheck={spellcheck}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
        onKeyDown={(event) => {
          if (!onEnter || event.key !== "Enter") return;
          event.preventDefault();
          onEnter();
        }}
      />
    </label>
  );
}

/** A button that shows and hides a part of the page. */
export function ExpandButton({ value, onChange, children }: RenderableProps<Binding<boolean>>): VNode {
  return (
    <button type="button" aria-expanded={value} onClick={() => onChange(!value)}>
      {children}
    </button>
  );
}
