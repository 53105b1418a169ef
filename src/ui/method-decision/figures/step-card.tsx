import type { ComponentChildren, VNode } from "preact";
import type { OptionId } from "../../../core/question.ts";
import { leaderOf, sharesOf, type StepGroup } from "../figure-data.ts";
import { ProbabilityBars } from "../probability-bars.tsx";
import type { FigureProps } from "./figure-props.ts";

interface Props extends Pick<FigureProps, "options" | "onOpen"> {
  title: string;
  showing: StepGroup;
  /** Defaults to the most probable option. */
  chosen?: OptionId | null;
  excluded?: readonly OptionId[];
  maxLines: number;
  children?: ComponentChildren;
}

/** A summary of one showing: the start of the model's text, and the probabilities. */
export function StepCard({ title, showing, options, onOpen, chosen, excluded, maxLines, children }: Props): VNode {
  const { shown, written, read } = showing;
  const [first, answer] = written;
  return (
    <li class="step-card">
      <button class="step-title" aria-haspopup="dialog" onClick={() => onOpen(showing, title)}>
        {title} <span>{first ? "reasoning and prompt" : "prompt"}</span>
      </button>
      {first && <p class="excerpt">{first.text.trim() || "(It wrote nothing.)"}</p>}
      {answer && shown.length === 0 && <p class="excerpt answer">Answer: {answer.text.trim() || "none"}</p>}
      {read && (
        <ProbabilityBars
          shares={sharesOf(showing)}
          options={options}
          chosen={chosen === undefined ? leaderOf(showing) : chosen}
          excluded={excluded}
          maxLines={maxLines}
        />
      )}
      {children}
    </li>
  );
}
