// What the user is told of a restart.
import { counted } from "../core/format-text.ts";
import { groupBy } from "../core/lists.ts";
import type { Restart } from "../results/run-record.ts";

const CAUSES: Record<Restart["cause"], string> = {
  gpu: "the GPU failed",
  worker: "its worker stopped",
  hang: "its worker hung",
  browser: "the browser quit",
};

export function restartMessage({ cause, largestChunk }: Restart): string {
  const chunks = largestChunk ? `, with at most ${largestChunk} tokens in a GPU pass` : "";
  return `The run was cut off: ${CAUSES[cause]}. It goes on from where it was${chunks}.`;
}

/** A note for the run's record, if there is anything to note. */
export function restartNotes(restarts: readonly Restart[]): string[] {
  if (restarts.length === 0) return [];
  const causes = Array.from(groupBy(restarts, ({ cause }) => cause)).map(
    ([cause, { length }]) => `${CAUSES[cause]} (${length})`,
  );
  return [`The run was restarted ${counted(restarts.length, "time")}, and went on where it was: ${causes.join(", ")}.`];
}
