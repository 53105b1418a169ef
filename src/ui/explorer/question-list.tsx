import type { VNode } from "preact";
import { at } from "../../core/lists.ts";
import { leftToRight } from "../../core/text-direction.ts";
import type { QuestionRow } from "../../results/question-index.ts";
import { AnswerMarkView } from "../method-decision/answer-mark.tsx";
import { setQuery } from "../state/route.ts";
import { type ColumnProps, QuestionDetail } from "./question-detail.tsx";

/** With more methods, or longer labels or answers, the list has no columns and each row labels its own marks. */
const COLUMNS = { most: 6, longestLabel: 9 };

interface ListProps extends ColumnProps {
  rows: readonly QuestionRow[];
  open: number | null;
}

export function QuestionList({ columns, arms, rows, open }: ListProps): VNode {
  const answers = rows.flatMap(({ marks }) => marks.map((mark) => String(mark?.answer ?? "")));
  const fit =
    answers.every(({ length }) => length <= COLUMNS.longestLabel) &&
    arms.length <= COLUMNS.most &&
    arms.every(({ label }) => label.length <= COLUMNS.longestLabel);
  return (
    <div class={fit ? "question-list in-columns" : "question-list"}>
      <div class="question-columns" aria-hidden="true">
        <span>Question</span>
        {arms.map(({ method, label }) => (
          <span data-method={method}>{label}</span>
        ))}
      </div>
      <ol class="plain-list">
        {rows.map(({ position, number, stem, marks, rights, suspicion }) => (
          <li key={position}>
            <button
              class="question-row"
              aria-expanded={position === open}
              onClick={() => setQuery({ question: position === open ? null : String(position + 1) })}
            >
              <span class="question-number">{number}</span>
              <span class="question-stem" dir="auto">
                {stem}
              </span>
              <span class="question-marks">
                {marks.map((mark, column) => (
                  <span key={column} data-method={at(arms, column).method}>
                    <span class="mark-method">{at(arms, column).label} </span>
                    {mark ? <AnswerMarkView mark={mark} /> : <small class="hint">stopped</small>}
                    {rights[column] && <small class="hint">{` ${rights[column].count}/${rights[column].of}`}</small>}
                  </span>
                ))}
              </span>
            </button>
            {suspicion && <p class="question-suspicion hint">{leftToRight(suspicion)}</p>}
            {position === open && <QuestionDetail {...{ columns, arms, position }} />}
          </li>
        ))}
      </ol>
    </div>
  );
}
