import type { VNode } from "preact";
import { at } from "../../core/lists.ts";
import { leftToRight } from "../../core/text-direction.ts";
import type { Arm } from "../../experiment/arms.ts";
import type { AskedQuestion } from "../../experiment/plan.ts";
import { letterOf } from "../../readings/prompts/labels.ts";
import type { Columns } from "../../worker/service/explorer.ts";
import { Alert } from "../components/alert.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { DecisionView } from "../method-decision/decision-view.tsx";
import { service } from "../state/library.ts";

export interface ColumnProps {
  columns: Columns;
  /** The arm of each column. */
  arms: readonly Arm[];
}

export function QuestionDetail({ columns, arms, position }: ColumnProps & { position: number }): VNode {
  const { value, problem } = useAsync(() => service.explorer.question(columns, position), [columns, position]);
  if (!value) return <Alert message={problem} />;
  const { question, items } = value;
  return (
    <div class="question-detail">
      <QuestionText question={question} />
      {items.map(
        (item, column) =>
          item && (
            <DecisionView
              key={column}
              {...{ question, item }}
              arm={at(arms, column)}
              prompts={() => service.explorer.prompts(columns, position, column)}
            />
          ),
      )}
    </div>
  );
}

function QuestionText({ question }: { question: AskedQuestion }): VNode {
  const { id, subject, stem, options, gold, goldText, refersToOthers, classes, columns = {} } = question;
  // Every row has the same classes, and the methods' figures name those that matter.
  const listed = [...options.entries()].filter(([option]) => !classes || option === gold);
  const others = Object.entries(columns).map(([name, value]) => `${name}: ${value}`);
  return (
    <div class="question-text" tabIndex={0} role="group" aria-label="The question in full">
      <p dir="auto">{stem}</p>
      <ul class="plain-list">
        {listed.map(([option, text]) => (
          <li key={option}>
            <b>{letterOf(option, options.length)}</b>
            <span dir="auto">
              {text}
              {option === gold && <em> ✓ right answer</em>}
            </span>
          </li>
        ))}
      </ul>
      {goldText !== undefined && (
        <p>
          {goldText} <em>✓ right answer</em>
        </p>
      )}
      <p class="hint">
        {leftToRight([`Id ${id}`, subject, ...others].filter(Boolean).join(" · "))}
        {gold === null && goldText === undefined && " · The set gives no right answer."}
        {refersToOthers && " · One option refers to the others, and may lose its sense when they move."}
      </p>
    </div>
  );
}
