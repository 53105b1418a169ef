import type { VNode } from "preact";
import type { OptionId } from "../../core/question.ts";
import { letterOf } from "../../readings/prompts/labels.ts";
import type { Options } from "./figure-data.ts";

interface Props {
  option: OptionId;
  options: Options;
  /** Replaces the question's letter, for a prompt that gave the option another. */
  letter?: string;
}

export function OptionName({ option, options, letter }: Props): VNode {
  const text = options.texts[option];
  return (
    <span class="option-name" title={text}>
      <b>{letter ?? letterOf(option, options.texts.length)}</b> <span class="option-text">{text}</span>
      {option === options.gold && (
        <span class="option-gold" role="img" aria-label="the right answer">
          ✓
        </span>
      )}
    </span>
  );
}
