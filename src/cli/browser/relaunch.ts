import { restartMessage } from "../../recovery/restart-messages.ts";
import { giveUpMessage, RestartPolicy } from "../../recovery/restarts.ts";
import type { RunOptions } from "../../session/context.ts";
import type { Progress } from "../../session/progress-text.ts";

/** A crashed browser cannot report the size of its GPU passes, so assume this many tokens. */
const ASSUMED_PASS_TOKENS = 512;

export class BrowserQuitError extends Error {}

interface RelaunchOptions<Outcome> {
  /** Rejects with `BrowserQuitError` if the browser or its page dies. */
  run: (restartState: RunOptions, onProgress: (progress: Progress) => void) => Promise<Outcome>;
  relaunch: () => Promise<void>;
  isStopped: () => boolean;
  onProgress: (progress: Progress) => void;
}

/** Relaunches a crashed browser and resumes the run. The page itself restarts crashed workers. */
export async function runWithRelaunch<Outcome>({
  run,
  relaunch,
  isStopped,
  onProgress,
}: RelaunchOptions<Outcome>): Promise<Outcome> {
  const policy = new RestartPolicy();
  for (;;) {
    let largestPass = 0;
    try {
      return await run({ restarts: policy.restarts, largestChunk: policy.largestChunk }, (progress) => {
        if (progress.stage === "asking") {
          largestPass = ASSUMED_PASS_TOKENS;
          policy.noteProgress(progress.fraction ?? 0);
        }
        onProgress(progress);
      });
    } catch (error) {
      if (!(error instanceof BrowserQuitError) || isStopped()) throw error;
      const restart = policy.afterFailure("browser", error.message, largestPass);
      if (!restart) throw new Error(giveUpMessage(error.message), { cause: error });
      onProgress({ stage: "restarting", text: "", fraction: null, lines: [restartMessage(restart)] });
      await relaunch();
      if (isStopped()) throw error;
    }
  }
}
