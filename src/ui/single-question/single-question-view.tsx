import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Alert } from "../components/alert.tsx";
import { ModelPicker } from "../new-run/model-picker.tsx";
import { chosenModel, obstacleTo } from "../state/draft.ts";
import { gpu } from "../state/library.ts";
import { servedSpec } from "../state/served.ts";
import { OptionFields } from "./option-fields.tsx";
import { TrialResult } from "./single-question-result.tsx";
import { problem, progress, startTrial, stem, stopTrial, trial } from "./single-question-state.ts";
import "./single-question.css";

export function TryQuestion(): VNode {
  // Stop when the user leaves the view, so that the run does not hold the GPU unseen.
  useEffect(() => stopTrial, []);
  const model = chosenModel.value;
  const ready =
    model !== undefined && (gpu.value !== null || servedSpec(model.name) !== undefined) && obstacleTo(model) === null;
  const underWay = progress.value;

  function onSubmit(event: Event): void {
    event.preventDefault();
    if (ready && !underWay) void startTrial(model.name);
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
        <ModelPicker />
        <Alert message={problem.value} />
      </form>
      <div class="actions single-question-actions">
        <button class="primary" form="single-question" disabled={!ready} aria-disabled={underWay !== null}>
          Ask every method
        </button>
        {underWay && <button onClick={stopTrial}>Stop</button>}
        <div class="status">
          <span role="status">
            {underWay?.text ?? (trial.value?.record?.status === "finished" && "Every method has finished.")}
          </span>
          {underWay && <progress aria-label="Progress" max={1} value={underWay.fraction ?? undefined} />}
        </div>
      </div>
      {trial.value && <TrialResult trial={trial.value} />}
    </>
  );
}
