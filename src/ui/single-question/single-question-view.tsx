import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Alert } from "../components/alert.tsx";
import { usableModel } from "../state/draft-models.ts";
import { SingleQuestionForm } from "./single-question-form.tsx";
import { SingleQuestionResult } from "./single-question-result.tsx";
import { problem, progress, askMethods, METHODS, stopAsking, singleQuestionRun } from "./single-question-state.ts";

export function SingleQuestionView(): VNode {
  // Stop when the user leaves the view, so that the run does not hold the GPU unseen.
  useEffect(() => stopAsking, []);
  const model = usableModel.value;
  const running = progress.value;
  // The editor's trial is shown there.
  const run = singleQuestionRun.value?.methods[0]?.source === undefined ? singleQuestionRun.value : null;

  function onSubmit(): void {
    if (model && !running) void askMethods(METHODS.map(({ name }) => ({ name })));
  }
  return (
    <>
      <h1>Try one question</h1>
      <p class="lead">Type a question, and watch every method work on it. It is not added to your runs.</p>
      <SingleQuestionForm onSubmit={onSubmit} />
      <Alert message={problem.value} />
      <div class="actions single-question-actions">
        <button class="primary" form="single-question" disabled={!model} aria-disabled={running !== null}>
          Ask every method
        </button>
        {running && <button onClick={stopAsking}>Stop</button>}
        <div class="status">
          <span role="status">
            {running?.text ?? (run?.record?.status === "finished" && "Every method has finished.")}
          </span>
          {running && <progress aria-label="Progress" max={1} value={running.fraction ?? undefined} />}
        </div>
      </div>
      {run && <SingleQuestionResult {...run} />}
    </>
  );
}
