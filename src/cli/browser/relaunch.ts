import type { Progress } from "../../session/progress-text.ts";
import { aboutRestart, givingUp, Restarts } from "../../recovery/restarts.ts";
import type { RunOptions } from "../../session/run.ts";
import type { RunRecord } from "../../results/run-record.ts";

/** A browser that has quit cannot say how large its passes were. */
const ASSUMED_PASS = 512;

export class BrowserQuit extends Error {}

export interface Relaunching {
  /** Rejects with `BrowserQuit` if the browser or its page dies. */
  run: (more: RunOptions, onProgress: (progress: Progress) => void) => Promise<RunRecord>;
  relaunch: () => Promise<void>;
  isStopped: () => boolean;
  onProgress: (progress: Progress) => void;
}

/** The page looks after its workers; this looks after the page. */
export async function runRelaunching({ run, relaunch, isStopped, onProgress }: Relaunching): Promise<RunRecord> {
  const restarts = new Restarts();
  for (;;) {
    let largestPass = 0;
    try {
      return await run({ restarts: restarts.all, largestChunk: restarts.largestChunk }, (progress) => {
        if (progress.stage === "asking") {
          largestPass = ASSUMED_PASS;
          restarts.reached(progress.fraction ?? 0);
        }
        onProgress(progress);
      });
    } catch (error) {
      if (!(error instanceof BrowserQuit) || isStopped()) throw error;
      const restart = restarts.after("browser", error.message, largestPass);
      if (!restart) throw new Error(givingUp(error.message), { cause: error });
      onProgress({ stage: "restarting", text: "", fraction: null, lines: [aboutRestart(restart)] });
      await relaunch();
      if (isStopped()) throw error;
    }
  }
}
