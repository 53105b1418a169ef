import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Alert } from "../components/alert.tsx";
import { ModelPicker } from "../new-run/model-picker.tsx";
import { SettingInput } from "../new-run/setting-input.tsx";
import { usableModel } from "../state/draft-models.ts";
import { OptionFields } from "./option-fields.tsx";
import { SingleQuestionResult } from "./single-question-result.tsx";
import { problem, progress, askEveryMethod, stem, stopAsking, singleQuestionRun } from "./single-question-state.ts";
import "./single-question.css";

export function SingleQuestionView(): VNode {
  // Stop when the user leaves the view, so that the run does not hold the GPU unseen.
  useEffect(() => stopAsking, []);
  const model = usableModel.value;
  const running = progress.value;

  function onSubmit(event: Event): void {
    event.preventDefault();
    if (model && !running) void askEveryMethod();
  }
  return (
    <>
      <h1>Try one question</h1>
      <p class="lead">Type a question, and watch every method work on it. It is not added to your library.</p>
      <form id="single-question" class="single-question" onSubmit={onSubmit}>
        <label class="single-question-stem">
          Question
          <textarea
            rows={2}
            dir="auto"
            value={stem.value}
            onInput={({ currentTarget }) => (stem.value = currentTarget.value)}
          />
        </label>
        <OptionFields />
        <ModelPicker>
          <div class="field-row">
            <SettingInput name="layout" />
          </div>
        </ModelPicker>
        <Alert message={problem.value} />
      </form>
      <div class="actions single-question-actions">
        <button class="primary" form="single-question" disabled={!model} aria-disabled={running !== null}>
          Ask every method
        </button>
        {running && <button onClick={stopAsking}>Stop</button>}
        <div class="status">
          <span role="status">
            {running?.text ?? (singleQuestionRun.value?.record?.status === "finished" && "Every method has finished.")}
          </span>
          {running && <progress aria-label="Progress" max={1} value={running.fraction ?? undefined} />}
        </div>
      </div>
      {singleQuestionRun.value && <SingleQuestionResult {...singleQuestionRun.value} />}
    </>
  );
}
