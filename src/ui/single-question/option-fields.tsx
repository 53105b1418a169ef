import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { letterOf, LETTERS } from "../../readings/prompts/labels.ts";
import { options } from "./single-question-state.ts";

export function OptionFields(): VNode {
  const list = options.value;
  const fields = useRef<HTMLFieldSetElement>(null);
  const toFocus = useRef<number | null>(null);
  useLayoutEffect(() => {
    fields.current?.querySelectorAll<HTMLInputElement>("[type=text]")[toFocus.current ?? -1]?.focus();
    toFocus.current = null;
  });

  function add(): void {
    toFocus.current = list.length;
    options.value = [...list, { key: Math.max(...list.map(({ key }) => key)) + 1, text: "", right: false }];
  }
  function remove(index: number): void {
    toFocus.current = Math.min(index, list.length - 2);
    options.value = list.toSpliced(index, 1);
  }
  function markRight(index: number, right: boolean): void {
    options.value = list.map((option, other) => ({ ...option, right: right && other === index }));
  }

  return (
    <fieldset ref={fields} class="single-question-options">
      <legend>Options</legend>
      {list.map((option, index) => (
        <div key={option.key}>
          <b aria-hidden="true">{letterOf(index)}</b>
          <input
            type="text"
            dir="auto"
            aria-label={`Option ${letterOf(index)}`}
            value={option.text}
            onInput={({ currentTarget }) =>
              (options.value = list.with(index, { ...option, text: currentTarget.value }))
            }
          />
          <label class="check">
            <input
              type="checkbox"
              aria-label={`${letterOf(index)} is right`}
              checked={option.right}
              onChange={({ currentTarget }) => markRight(index, currentTarget.checked)}
            />
            right
          </label>
          <button
            type="button"
            aria-label={`Remove option ${letterOf(index)}`}
            disabled={list.length <= 2}
            onClick={() => remove(index)}
          >
            ×
          </button>
        </div>
      ))}
      <p>
        <button type="button" disabled={list.length >= LETTERS.length} onClick={add}>
          Add an option
        </button>
        <span class="hint">Marking the right one is optional. No method sees it.</span>
      </p>
    </fieldset>
  );
}
