import type { VNode } from "preact";
import { counted } from "../../core/format-text.ts";
import type { Question } from "../../core/question.ts";
import { type CheckUp, formatFigures, formatMapping } from "../../datasets/check-up.ts";
import type { Mapping } from "../../datasets/shapes/mapping.ts";
import { NoteList } from "../components/note-list.tsx";

interface Props {
  checkUp: CheckUp;
  mapping: Mapping | undefined;
  open: boolean;
}

export function CheckUpView({ checkUp, mapping = {}, open }: Props): VNode {
  const { leftOut, positions, findings, notes, first } = checkUp;
  const { size, baselines } = formatFigures(checkUp);
  const remarks = [...notes, ...findings];
  return (
    <details class="check-up" open={open}>
      <summary>
        Check-up: {size}
        {leftOut > 0 && `; ${counted(leftOut, "row")} left out`}
      </summary>
      <p class="hint">
        {formatMapping(mapping)} {baselines}
      </p>
      {positions.length > 0 && <Positions counts={positions} />}
      {remarks.length > 0 && <NoteList notes={remarks} />}
      <div class="preview-box" tabIndex={0} role="group" aria-label="The first questions">
        {first.map((question) => (
          <QuestionPreview key={question.id} question={question} />
        ))}
      </div>
    </details>
  );
}

function Positions({ counts }: { counts: number[] }): VNode {
  const most = counts.reduce((largest, count) => Math.max(largest, count));
  return (
    <figure class="positions">
      <figcaption class="hint">Right answers by position</figcaption>
      <ol>
        {counts.map((count, index) => (
          <li key={index}>
            <span>{count.toLocaleString("en-US")}</span>
            <i style={{ height: `${(1.75 * count) / most}rem` }} />
            <b>{index < 26 ? String.fromCharCode(65 + index) : index + 1}</b>
          </li>
        ))}
      </ol>
    </figure>
  );
}

function QuestionPreview({ question: { stem, options, gold, goldText, classes } }: { question: Question }): VNode {
  const answer = classes ? options[gold ?? -1] : goldText;
  return (
    <div>
      <p>{stem}</p>
      <ol type="A">
        {(classes ? [] : options).map((text, index) => (
          <li key={index}>{index === gold ? <strong>{text} ✓</strong> : text}</li>
        ))}
      </ol>
      {answer && <strong>{answer} ✓</strong>}
    </div>
  );
}
