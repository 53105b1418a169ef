import type { VNode } from "preact";
import { counted } from "../../core/format-text.ts";
import { Alert } from "../components/alert.tsx";
import { DataPicker } from "../dataset-picker/questions-fieldset.tsx";
import { questions } from "../state/data-choice.ts";
import { downloading } from "../state/downloads.ts";
import { chosenModel, dataIsReady, draft, draftExperiment, obstacleTo } from "../state/draft.ts";
import { gpu, gpuProblem } from "../state/library.ts";
import { active, startRun, stopRun } from "../state/running.ts";
import { servedSpec } from "../state/served.ts";
import { useAttempt } from "../hooks/use-action.ts";
import { Explainer } from "./method-explainer.tsx";
import { MethodPicker } from "./method-picker.tsx";
import { ModelPicker, MoreModels } from "./model-picker.tsx";
import { MoreSettings } from "./more-settings.tsx";
import { PlanView } from "./estimate-view.tsx";
import { PresetPicker } from "./preset-picker.tsx";

export function NewRun(): VNode {
  const [refusal, attempt] = useAttempt();
  const model = chosenModel.value;
  const allServed = draft.models.value.length > 0 && draft.models.value.every(servedSpec);
  const canRun = (gpu.value !== null || allServed) && model !== undefined && obstacleTo(model) === null;
  const touch = (): boolean => (draft.touched.value = true);

  function start(event: Event): void {
    event.preventDefault();
    // The run continues the download itself.
    downloading.value?.cancel();
    attempt(startRun(draftExperiment(), undefined, { extends: draft.extends.value }));
  }

  return (
    <form class="new-run" onSubmit={start} onInput={touch} onDrop={touch}>
      <h1>Does the way of asking help?</h1>
      <p class="lead">
        Put the same multiple-choice questions to a language model in several ways, and see which does better and at
        what cost. The model runs {allServed ? "on your server" : "here, on your GPU"}.
      </p>
      <Alert message={allServed ? null : gpuProblem.value} />
      <Explainer />
      <PresetPicker />
      <div key={draft.loads.value}>
        <ModelPicker>
          <MoreModels />
        </ModelPicker>
        <DataPicker />
        <MethodPicker />
        <MoreSettings />
      </div>
      <PlanView />
      <div class="start-bar">
        <Alert message={refusal} />
        <div class="actions">
          <button class="primary" disabled={!canRun || !dataIsReady.value || active.value !== null}>
            {active.value?.id === null ? "Starting…" : "Start"}
          </button>
          {active.value?.id === null && (
            <button type="button" onClick={stopRun}>
              Cancel
            </button>
          )}
          <span class="hint">{summary()}</span>
        </div>
      </div>
    </form>
  );
}

function summary(): string {
  if (active.value) return active.value.id === null ? (active.value.progress?.text ?? "") : "A run is under way.";
  if (!dataIsReady.value) return "The questions are not ready.";
  const { models, moreDatasets, methods, settings } = draft;
  const { limit } = settings.value;
  return [
    models.value.length > 1 ? counted(models.value.length, "model") : chosenModel.value?.title,
    moreDatasets.value.length > 0 ? counted(moreDatasets.value.length + 1, "set") : questions.reference?.source,
    limit === null ? "all questions" : counted(limit, "question"),
    counted(methods.value.length, "method"),
  ].join(" · ");
}
