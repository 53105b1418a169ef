// What the form starts with, and how it comes back after a reload.
import { computed, effect, untracked } from "@preact/signals";
import { isPractice } from "../../engines/catalogue/built-in-models.ts";
import { parseExperiment } from "../../experiment/schema.ts";
import { questions } from "./data-choice.ts";
import { chosenModel, dataIsReady, draft, draftExperiment, loadExperiment } from "./draft.ts";

const KEY = "winnow-draft";

interface Saved {
  experiment: unknown;
  size: string;
  /** The set is the one that was offered with the model, and not the visitor's choice. */
  follows: boolean;
}

export function startDraft(): void {
  let offered = questions.request.value;
  // Storage may be barred, or hold the draft of another release. The form then starts afresh.
  attempt(() => {
    const { experiment, size, follows } = JSON.parse(sessionStorage.getItem(KEY) ?? "") as Saved;
    loadExperiment(parseExperiment(experiment));
    draft.size.value = size === "paper" ? size : "laptop";
    if (follows) offered = questions.request.value;
  });
  effect(() => {
    const [experiment, size] = [draftExperiment(), draft.size.value];
    if (!draft.touched.value || !dataIsReady.value) return;
    const follows = questions.request.value === offered;
    attempt(() =>
      sessionStorage.setItem(KEY, JSON.stringify({ experiment: parseExperiment(experiment), size, follows })),
    );
  });

  // The toy model knows only its own set, and no other model should be judged by that one.
  const fitting = computed(() => (isPractice(chosenModel.value?.name ?? "") ? "practice" : "sample"));
  effect(() => {
    const source = fitting.value;
    untracked(() => {
      if (questions.request.value !== offered) return;
      questions.open({ source, pin: null });
      offered = questions.request.value;
    });
  });
}

function attempt(action: () => void): void {
  try {
    action();
  } catch {
    return;
  }
}
