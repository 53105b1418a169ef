import type { VNode } from "preact";
import type { Outcome } from "../../core/item.ts";
import { letterOf } from "../../readings/prompts/labels.ts";
import type { AnswerMark } from "../../results/question-index.ts";

export const OUTCOME_TEXT: Record<Outcome, string> = {
  answered: "Answered",
  "too-long": "Too long",
  "too-many-options": "Too many options",
  unparsed: "No clear answer",
  failed: "Failed",
};

/** A method's answer and whether it was right, in symbols that do not rely on colour. */
export function AnswerMarkView({ mark: { outcome, answer, right, flags } }: { mark: AnswerMark }): VNode {
  const answered = outcome === "answered";
  const [sign, meaning] = !answered ? ["–", OUTCOME_TEXT[outcome]] : right ? ["✓", "right"] : ["✗", "wrong"];
  return (
    <span class="mark" data-right={answered ? String(right) : undefined} title={answered ? undefined : meaning}>
      {(!answered || right !== null) && (
        <span role="img" aria-label={meaning}>
          {sign}
        </span>
      )}
      <span class="mark-answer" title={typeof answer === "string" ? answer : undefined}>
        {typeof answer === "number" ? letterOf(answer) : answer}
      </span>
      {flags.length > 0 && (
        <span class="mark-flag" role="img" aria-label="flagged">
          †
        </span>
      )}
    </span>
  );
}
