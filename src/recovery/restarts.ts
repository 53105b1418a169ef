// Whether a failed run is restarted, and with what settings.
import { FIRST_CHUNK } from "../engines/engine.ts";
import type { Restart } from "../results/run-record.ts";

/** Failures in a row, with no progress between them. */
const MAX_FAILURES = 4;
const SMALLEST_CHUNK = 16;

export class RestartPolicy {
  readonly restarts: Restart[] = [];
  /** The cap on the tokens in a GPU pass. It is lowered after each failure that the GPU may have caused. */
  largestChunk: number | undefined;
  #furthest = 0;
  #failures = 0;

  constructor(largestChunk?: number) {
    this.largestChunk = largestChunk;
  }

  /** Only getting further than every earlier attempt counts as progress. */
  noteProgress(mark: number): void {
    if (mark <= this.#furthest) return;
    this.#furthest = mark;
    this.#failures = 0;
  }

  /** Null if it is time to give up. `largestPass` is 0 where no pass was seen. */
  afterFailure(cause: Restart["cause"], message: string, largestPass: number): Restart | null {
    if (++this.#failures >= MAX_FAILURES) return null;
    if (largestPass > 0 || cause === "gpu") {
      const failedAt = Math.min(this.largestChunk ?? Infinity, Math.max(largestPass, FIRST_CHUNK));
      this.largestChunk = Math.max(SMALLEST_CHUNK, 2 ** Math.floor(Math.log2(failedAt / 2)));
    }
    const restart = { at: new Date().toISOString(), cause, message, largestChunk: this.largestChunk };
    this.restarts.push(restart);
    return restart;
  }
}

/** The self-check tries only a small batch, so a GPU that fails twice is given one sequence at a time. */
export function mayBatch(restarts: readonly Restart[]): boolean {
  return restarts.filter(({ cause }) => cause === "gpu").length < 2;
}

export function giveUpMessage(message: string): string {
  return `The run failed ${MAX_FAILURES} times in a row without getting further, so Winnow gave up. ${message}`;
}

/** Without duplicates, oldest first. */
export function mergeRestarts(...lists: (readonly Restart[] | undefined)[]): Restart[] {
  const byTime = new Map(lists.flatMap((list) => list ?? []).map((restart) => [restart.at, restart]));
  return [...byTime.values()].sort((a, b) => a.at.localeCompare(b.at));
}
