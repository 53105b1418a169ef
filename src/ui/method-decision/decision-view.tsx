import type { VNode } from "preact";
import { useErrorBoundary, useState } from "preact/hooks";
import { counted, withoutFlagHints } from "../../core/format-text.ts";
import type { Flag } from "../../core/item.ts";
import type { Question } from "../../core/question.ts";
import { leftToRight } from "../../core/text-direction.ts";
import type { Arm } from "../../experiment/arms.ts";
import { methodInfo } from "../../methods/registry.ts";
import { toAnswerMark } from "../../results/question-index.ts";
import type { Prompts } from "../../worker/service/explorer.ts";
import { AnswerMarkView, OUTCOME_TEXT } from "./answer-mark.tsx";
import { type StepGroup, groupSteps, type ShownItem, optionsOf } from "./figure-data.ts";
import { BracketFigure } from "./figures/bracket-figure.tsx";
import { ExclusionFigure } from "./figures/exclusion-figure.tsx";
import type { FigureProps } from "./figures/figure-props.ts";
import { OpenEndedFigure } from "./figures/open-ended-figure.tsx";
import { StepsFigure } from "./figures/steps-figure.tsx";
import { VoteTallyFigure } from "./figures/vote-tally-figure.tsx";
import { StepDialog } from "./step-dialog.tsx";
import "./decision.css";

const FLAG_TEXT: Record<Flag, string> = {
  tie: "An exact tie was settled by a draw.",
  "near-tie": "Two options were so close that rounding errors could swap them, so another run may decide differently.",
  "tied-vote": "The vote was tied, and the higher mean probability settled it.",
  unreliable: "A prompt was computed in pieces, which this GPU may get wrong.",
  "max-tokens": "The model's writing was cut short by the token limit.",
  "missing-label": "The server did not list every letter among its likeliest tokens.",
  unranked: "Several letters were missing, so the one to drop was drawn from among them.",
  "method-error": "The method's own code failed, so it has no answer.",
};

interface DecisionProps {
  arm: Pick<Arm, "method" | "label" | "labels">;
  question: Question;
  item: ShownItem;
  prompts: () => Promise<Prompts>;
  /** A description of the method. */
  description?: string;
}

/** How one method decided one question, or its steps so far. */
export function DecisionView({
  arm: { method, label, labels },
  question,
  item,
  prompts,
  description,
}: DecisionProps): VNode {
  const [open, setOpen] = useState<{ showing: StepGroup; title: string } | null>(null);
  // The figures know only the built-in methods' traces. Any other is shown as JSON.
  const { builtIn } = methodInfo(method);
  const showings = groupSteps(item, builtIn);
  const drawn = builtIn ? item : { ...item, trace: undefined };
  const options = optionsOf(question, drawn);
  const onOpen = (showing: StepGroup, title: string): void => setOpen({ showing, title: `${label}: ${title}` });
  const { outcome, answer, cost } = item;

  return (
    <div class="decision" data-method={method}>
      <div class="decision-head">
        <h3>{label}</h3>
        {item.outcome !== "pending" && (
          <p class="decision-answer">
            <AnswerMarkView mark={toAnswerMark(item, { options: question.options })} />{" "}
            <span>{item.outcome === "answered" ? question.options[answer ?? -1] : OUTCOME_TEXT[item.outcome]}</span>
          </p>
        )}
        <p class="hint">
          {counted(cost.calls, "call")}
          {outcome === "pending" && " so far"}
        </p>
      </div>
      <div class="decision-body">
        {description && <p class="method-summary">{description}</p>}
        {item.error && <p class="alert">{withoutFlagHints(item.error)}</p>}
        {showings.length > 0 && (
          <Figure
            method={method}
            openEnded={builtIn && question.options.length === 0}
            item={drawn}
            {...{ showings, options, onOpen }}
          />
        )}
        {!builtIn && item.trace && <TraceView trace={item.trace} />}
        {item.flags.map((flag) => (
          <p class="hint">† {FLAG_TEXT[flag]}</p>
        ))}
      </div>
      {open && (
        <StepDialog {...open} options={options} labels={labels} prompts={prompts} onClose={() => setOpen(null)} />
      )}
    </div>
  );
}

function TraceView({ trace }: { trace: object }): VNode {
  const lines = Object.entries(trace).flatMap(([key, value]) =>
    key === "log" && Array.isArray(value)
      ? value.map((line) => (typeof line === "string" ? line : JSON.stringify(line)))
      : `${key}: ${JSON.stringify(value)}`,
  );
  return (
    <pre class="method-trace" role="group" aria-label="Trace" tabIndex={0}>
      {leftToRight(lines.join("\n"))}
    </pre>
  );
}

function Figure({ method, openEnded, ...props }: FigureProps & { method: string; openEnded: boolean }): VNode {
  // A run opened from a file can hold steps of any shape.
  const [error] = useErrorBoundary() as unknown[];
  if (error) return <p class="alert">These steps do not fit this method, and cannot be drawn.</p>;
  if (openEnded) return <OpenEndedFigure {...props} />;
  if (method === "eot") return <ExclusionFigure {...props} />;
  if (method === "sede") return <BracketFigure {...props} />;
  if (method === "debias") return <VoteTallyFigure {...props} noun="Order" />;
  // PriDe rotates the options only on the questions from which it estimates its prior.
  if (method === "cyclic" || (method === "pride" && props.showings.length > 1))
    return <VoteTallyFigure {...props} noun="Rotation" />;
  return <StepsFigure {...props} />;
}
