import type { VNode } from "preact";
import { counted, withoutFlagHints } from "../../core/format-text.ts";
import { at } from "../../core/lists.ts";
import { leftToRight } from "../../core/text-direction.ts";
import { saveFile } from "../../io/save-file.ts";
import { describeEvidence, nameAmong, rankMethods } from "../../results/best-method.ts";
import { withModelLabels } from "../../results/model-labels.ts";
import { confidenceTable } from "../../results/report/confidence-table.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { Prediction } from "../../session/predict/predict.ts";
import { Alert } from "../components/alert.tsx";
import { FileButton } from "../components/file-button.tsx";
import { ChoiceInput, NumberInput } from "../components/inputs.tsx";
import { ModalDialog } from "../components/modal-dialog.tsx";
import { NoteList } from "../components/note-list.tsx";
import { TableView } from "../components/table-view.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { client, service } from "../state/library.ts";
import { activeRun } from "../state/run-actions.ts";
import {
  type Choices,
  choices,
  choose,
  ending,
  inspect,
  type Inspection,
  progress,
  startPrediction,
} from "./prediction-state.ts";

export function PredictDialog({ record, onClose }: { record: RunRecord; onClose: () => void }): VNode {
  const run = withModelLabels(record);
  const ranked = rankMethods(run);
  const isThisRun = choices.value?.run === record.id;
  const initial = { run: record.id, arm: at(ranked, 0).row.arm, file: null, mapping: {}, minConfidence: null };
  const chosen: Choices = (isThisRun && choices.value) || initial;
  const { file, arm, mapping, minConfidence } = chosen;
  const method = ranked.find(({ row }) => row.arm === arm) ?? at(ranked, 0);
  const curves = useAsync(() => service.predictions.curves(record.id), [record.id]).value;
  const found = useAsync(() => inspect(chosen), [arm, mapping, file?.name, file?.size, file?.lastModified]);
  const table = curves && confidenceTable([method], curves);
  const isInRange = minConfidence === null || (minConfidence >= 0 && minConfidence <= 1);
  const isBusy = activeRun.value !== null || progress.value !== null;
  const hasOneSet = run.experiment.datasets.length === 1;
  const titles = ranked.map((result, place): [string, string] => {
    const isBest = place === 0 && ranked.length > 1 && result.row.accuracy !== null && hasOneSet;
    return [String(result.row.arm), nameAmong(result, ranked) + (isBest ? " (most accurate)" : "")];
  });

  return (
    <ModalDialog title="Use this on new rows" className="" onClose={onClose}>
      <p class="hint">
        Answers a file that has no key, with this run's model, prompt and examples. You get the file back as CSV, with
        an answer, a runner-up and a confidence in each row.
      </p>
      <fieldset disabled={progress.value !== null}>
        <div class="field-row">
          <ChoiceInput
            label="Method"
            choices={new Map(titles)}
            value={String(arm)}
            onChange={(value) => choose({ ...chosen, arm: Number(value) })}
          />
          <NumberInput
            label="Least confidence to keep"
            empty="0 to 1"
            value={minConfidence}
            onChange={(value) => choose({ ...chosen, minConfidence: value })}
          />
        </div>
        <p class="hint">{leftToRight(describeEvidence(method, run))}</p>
        <Alert message={isInRange ? null : "The least confidence must be from 0 to 1."} />
        {table && <TableView table={{ ...table, caption: withoutFlagHints(table.caption ?? "") }} />}
        <div class="actions">
          <FileButton
            text="Choose a file"
            onFiles={([picked = null]) => choose({ ...chosen, file: picked, mapping: {} })}
          />
          {file && (
            <span>
              {leftToRight(file.name)}
              {found.value?.rows !== undefined && `: ${counted(found.value.rows, "row")}`}
            </span>
          )}
        </div>
        {found.value && <ColumnFields chosen={chosen} found={found.value} />}
      </fieldset>
      {progress.value ? (
        <div class="controls">
          <div class="status">
            <span>{leftToRight(progress.value.text)}</span>
            <progress aria-label="Progress" max={1} value={progress.value.fraction ?? undefined} />
          </div>
          <button onClick={() => client.stop()}>Stop</button>
        </div>
      ) : isThisRun && file && ending.value?.output ? (
        <Output name={file.name} {...ending.value.output} />
      ) : (
        <div class="actions">
          <button
            class="primary"
            disabled={isBusy || !isInRange || found.stale || found.value?.rows === undefined}
            onClick={() => file && void startPrediction(chosen, file)}
          >
            {isThisRun && ending.value ? "Go on" : "Answer the rows"}
          </button>
          <span class="hint">
            {isBusy ? "A run is under way." : "Rows that were answered before are not asked again."}
          </span>
        </div>
      )}
      <Alert message={isThisRun ? ending.value?.error : null} />
    </ModalDialog>
  );
}

function ColumnFields({ chosen, found }: { chosen: Choices; found: Inspection }): VNode {
  const { sheets, names, questionColumn = "", problem } = found;
  const change = (changed: Choices["mapping"]): void =>
    choose({ ...chosen, mapping: { ...chosen.mapping, ...changed } });
  return (
    <>
      <Alert message={problem} />
      <div class="fields">
        {sheets.length > 0 && (
          <ChoiceInput label="Sheet" choices={sheets} value="" onChange={(sheet) => change({ sheet })} />
        )}
        {names.length > 0 && (
          <ChoiceInput
            label="Text or question"
            choices={names}
            value={questionColumn}
            onChange={(question) => change({ question })}
          />
        )}
      </div>
    </>
  );
}

function Output({ name, content, report }: { name: string } & NonNullable<Prediction["output"]>): VNode {
  return (
    <>
      <div class="actions">
        <button class="primary" onClick={() => saveFile(content, `${name.replace(/\.\w+$/, "")}-answers.csv`)}>
          Save the answers
        </button>
        <span role="status">{report.summary}</span>
      </div>
      {report.notes.length > 0 && <NoteList label="Notes on the rows" notes={report.notes} />}
    </>
  );
}
