import { restartMessage } from "../recovery/restart-messages.ts";
import type { Prediction, PredictionJob, PredictionOptions } from "../session/predict/predict.ts";
import type { Progress } from "../session/progress-text.ts";
import type { WorkerClient } from "./client.ts";

/** Answers new rows in a worker of their own, which is replaced if it crashes. `client.stop` stops it. */
export function runPrediction(
  client: WorkerClient,
  job: PredictionJob,
  options: PredictionOptions,
  onProgress: (progress: Progress) => void,
): Promise<Prediction> {
  return client.supervise<Prediction>(
    ({ predictions }, state, onState) =>
      predictions.run(job, { access: client.access, ...options, ...state }, (progress, latest) => {
        onState(latest);
        onProgress(progress);
      }),
    options,
    {
      storeEnding: () => Promise.resolve(undefined),
      onRestart: (restart) =>
        onProgress({ stage: "restarting", text: "Starting again", fraction: null, lines: [restartMessage(restart)] }),
    },
  );
}
