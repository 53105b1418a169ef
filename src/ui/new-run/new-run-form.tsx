import type { VNode } from "preact";
import { counted } from "../../core/format-text.ts";
import { Alert } from "../components/alert.tsx";
import { QuestionsFieldset } from "../dataset-picker/questions-fieldset.tsx";
import { useAction } from "../hooks/use-action.ts";
import { questions } from "../state/dataset-choice.ts";
import { chosenModel, datasetsAreReady, draft, draftExperiment, usableModel } from "../state/draft.ts";
import { gpu, gpuProblem } from "../state/library.ts";
import { downloading } from "../state/model-downloads.ts";
import { activeRun, startRun, stopRun } from "../state/run-actions.ts";
import { findServerModel } from "../state/server-models.ts";
import { EstimateView } from "./estimate-view.tsx";
import { MethodExplainer } from "./method-explainer.tsx";
import { MethodPicker } from "./method-picker.tsx";
import { ModelPicker, MoreModels } from "./model-picker.tsx";
import { MoreSettings } from "./more-settings.tsx";
import { PresetPicker } from "./preset-picker.tsx";

export function NewRunForm(): VNode {
  const [problem, runAction] = useAction();
  const allServed = draft.models.value.length > 0 && draft.models.value.every(findServerModel);
  const canRun = (gpu.value !== null || allServed) && usableModel.value !== undefined;
  const touch = (): boolean => (draft.touched.value = true);

  function start(event: Event): void {
    event.preventDefault();
    // The run continues the download itself.
    downloading.value?.cancel();
    runAction(startRun(draftExperiment(), { extends: draft.extends.value }));
  }

  return (
    <form class="new-run" onSubmit={start} onInput={touch} onDrop={touch}>
      <h1>Does the way of asking help?</h1>
      <p class="lead">
        Put the same multiple-choice questions to a language model in several ways, and see which does better and at
        what cost. The model runs {allServed ? "on your server" : "here, on your GPU"}.
      </p>
      <Alert message={allServed ? null : gpuProblem.value} />
      <MethodExplainer />
      <PresetPicker />
      <div key={draft.loadCount.value}>
        <ModelPicker>
          <MoreModels />
        </ModelPicker>
        <QuestionsFieldset />
        <MethodPicker />
        <MoreSettings />
      </div>
      <EstimateView />
      <div class="start-bar">
        <Alert message={problem} />
        <div class="actions">
          <button class="primary" disabled={!canRun || !datasetsAreReady.value || activeRun.value !== null}>
            {activeRun.value?.id === null ? "Starting…" : "Start"}
          </button>
          {activeRun.value?.id === null && (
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
  if (activeRun.value)
    return activeRun.value.id === null ? (activeRun.value.progress?.text ?? "") : "A run is under way.";
  if (!datasetsAreReady.value) return "The questions are not ready.";
  const { models, moreDatasets, methods, settings } = draft;
  const { limit } = settings.value;
  return [
    models.value.length > 1 ? counted(models.value.length, "model") : chosenModel.value?.title,
    moreDatasets.value.length > 0 ? counted(moreDatasets.value.length + 1, "set") : questions.reference?.source,
    limit === null ? "all questions" : counted(limit, "question"),
    counted(methods.value.length, "method"),
  ].join(" · ");
}
