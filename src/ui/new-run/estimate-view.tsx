import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import { type RunEstimate, describeEstimate } from "../../estimate/estimate-text.ts";
import { inNewWorker } from "../../worker/client.ts";
import { NoteList } from "../components/note-list.tsx";
import { datasetsAreReady, draft, experimentToEstimate, missingCustomModel } from "../state/draft.ts";
import { activeRun } from "../state/run-actions.ts";

/** How long the draft must stay unchanged before it is estimated. */
const DEBOUNCE_MS = 700;

/** An estimate downloads the model's tokenizer, so it waits until the user changes the form or asks for it. */
export function EstimateView(): VNode {
  // The estimate, or a text that says why there is none yet.
  const state = useSignal<RunEstimate | string | null>(null);
  const experiment = JSON.stringify(experimentToEstimate());
  const toMeasure = useSignal("");
  const measuring = toMeasure.value === experiment;
  const wanted = draft.touched.value && datasetsAreReady.value && !missingCustomModel.value && activeRun.value === null;

  useEffect(() => {
    state.value = wanted ? (measuring ? "Timing the model…" : "Working it out…") : null;
    if (!wanted) return undefined;
    const outdated = new AbortController();
    const show = (next: RunEstimate | string): void => {
      if (!outdated.signal.aborted) state.value = next;
    };
    const timer = setTimeout(() => {
      inNewWorker(
        (service) => service.session.estimate(JSON.parse(experiment), { testSpeed: measuring }, () => undefined),
        outdated.signal,
      ).then(show, (error: unknown) => show(`There is no plan yet. ${messageOf(error)}`));
    }, DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [experiment, wanted, measuring]);

  const shown = state.value;
  return (
    <fieldset class="estimate">
      <legend>Before you start</legend>
      {!draft.touched.value && (
        <button type="button" onClick={() => (draft.touched.value = true)}>
          Show the plan and the first prompt
        </button>
      )}
      <div aria-live="polite">
        {typeof shown === "string" ? <p class="hint">{shown}</p> : shown && <Plan estimate={shown} />}
      </div>
      {typeof shown === "object" && !measuring && shown?.models.some(canBeTimed) && (
        <button type="button" class="small" onClick={() => (toMeasure.value = experiment)}>
          Measure its speed now
        </button>
      )}
    </fieldset>
  );
}

function canBeTimed({ served, tokensPerSecond, toDownload }: RunEstimate["models"][number]): boolean {
  return !served && tokensPerSecond === null && toDownload === 0;
}

function Plan({ estimate }: { estimate: RunEstimate }): VNode {
  const prompt = estimate.models[0]?.firstPrompt;
  return (
    <>
      <NoteList label="The plan" notes={[...describeEstimate(estimate), ...estimate.notes]} />
      {prompt && (
        <details>
          <summary>The first prompt, as the model will see it</summary>
          <pre class="preview-box" tabIndex={0}>
            {prompt}
          </pre>
        </details>
      )}
    </>
  );
}
