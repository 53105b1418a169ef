// Gives the draft its default dataset, saves the draft in sessionStorage, and restores it after a reload.
import { computed, effect, untracked } from "@preact/signals";
import { isPractice } from "../../engines/catalogue/built-in-models.ts";
import { parseExperiment } from "../../experiment/schema.ts";
import { questions } from "./dataset-choice.ts";
import { chosenModel, datasetsAreReady, draft, draftExperiment, loadExperiment } from "./draft.ts";
import { tryStorage } from "./try-storage.ts";

const KEY = "winnow-draft";

interface SavedDraft {
  experiment: unknown;
  size: string;
  /** Whether the dataset is the model's default rather than the user's choice, and so changes with the model. */
  follows: boolean;
}

export function initializeDraft(): void {
  let defaultRequest = questions.request.value;
  // Storage may be blocked, or hold a draft from another release. The form then starts with its defaults.
  tryStorage(() => {
    const { experiment, size, follows } = JSON.parse(sessionStorage.getItem(KEY) ?? "") as SavedDraft;
    loadExperiment(parseExperiment(experiment));
    draft.size.value = size === "paper" ? size : "laptop";
    if (follows) defaultRequest = questions.request.value;
  });
  effect(() => {
    const [experiment, size] = [draftExperiment(), draft.size.value];
    if (!draft.touched.value || !datasetsAreReady.value) return;
    const follows = questions.request.value === defaultRequest;
    tryStorage(() =>
      sessionStorage.setItem(KEY, JSON.stringify({ experiment: parseExperiment(experiment), size, follows })),
    );
  });

  // The practice model knows only the practice dataset, which says nothing about any other model.
  const defaultSource = computed(() => (isPractice(chosenModel.value?.name ?? "") ? "practice" : "sample"));
  effect(() => {
    const source = defaultSource.value;
    untracked(() => {
      if (questions.request.value !== defaultRequest) return;
      questions.open({ source, pin: null });
      defaultRequest = questions.request.value;
    });
  });
}
