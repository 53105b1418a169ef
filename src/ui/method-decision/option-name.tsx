import type { VNode } from "preact";
import { letterOf } from "../../readings/prompts/labels.ts";
import type { OptionId } from "../../core/question.ts";
import type { Options } from "./figures/figure-props.ts";

/** On one line. `letter` is for where a prompt gave it another. */
export function OptionName({
  option,
  options,
  letter,
}: {
  option: OptionId;
  options: Options;
  letter?: string;
}): VNode {
  const text = options.texts[option];
  return (
    <span class="option-name" title={text}>
      <b>{letter ?? letterOf(option)}</b> <span class="option-text">{text}</span>
      {option === options.gold && (
        <span class="option-gold" role="img" aria-label="the right answer">
          ✓
        </span>
      )}
    </span>
  );
}
