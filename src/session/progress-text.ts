import { counted, duration, megabytes } from "../core/format-text.ts";
import { splitQuantization } from "../engines/quantization.ts";
import type { RunRecord } from "../results/run-record.ts";
import { aboutRestart } from "../recovery/restarts.ts";
import type { RunEvent } from "./run.ts";

export interface Progress {
  /** Changes only when the run moves on to something else. */
  stage: string;
  text: string;
  /** From 0 to 1, where it is known. */
  fraction: number | null;
  /** For a terminal to keep, where `text` is soon replaced. */
  lines?: string[];
}

/** What a run is doing, in words. */
export function progressOf(event: RunEvent): Progress {
  if (event.kind === "data") return { stage: "data", text: event.text, fraction: event.fraction };
  if ("lines" in event) return { stage: "planning", text: "Planning the run", fraction: null, lines: event.lines };
  if (event.kind === "restart") {
    return { stage: "restarting", text: "Starting again", fraction: null, lines: [aboutRestart(event.restart)] };
  }
  if (event.kind === "full") return { stage: "full", text: "Storage is full", fraction: null };
  if (event.kind === "record") {
    const { progress, cost, environment } = event.record;
    if (environment.models.length === 0 && !environment.endpoints)
      return { stage: "preparing", text: "Fetching the model", fraction: null };
    const text = `${progress.done} of ${counted(progress.total, "answer")}, ${counted(cost.calls, "call")} so far${paceOf(event.record)}`;
    return { stage: "asking", text, fraction: progress.done / progress.total };
  }
  const { model, progress } = event;
  const { stage } = progress;
  switch (stage) {
    case "downloading": {
      const action = splitQuantization(model).quantization ? "Reading and quantising" : "Downloading";
      const text = `${action} ${model}: ${megabytes(progress.bytes)} of ${megabytes(progress.total)} MB`;
      return { stage, text, fraction: progress.bytes / progress.total };
    }
    case "loading":
      return { stage, text: `Loading ${model}`, fraction: null };
    case "checking":
      return { stage, text: `Checking ${model} on this GPU`, fraction: null };
  }
}

/** The first answers say little of the rest: they pay for the examples. */
const ENOUGH_SECONDS = 2;

/** Where the run stood before it computed anything: answers up to there came from the cache, in no time. */
let start = { id: "", computedTokens: 0, seconds: 0, done: 0 };

function paceOf({ id, cost: { seconds, computedTokens }, progress: { done, total } }: RunRecord): string {
  if (id !== start.id || computedTokens === start.computedTokens) start = { id, computedTokens, seconds, done };
  const spent = seconds - start.seconds;
  if (spent < ENOUGH_SECONDS) return "";
  const left = done > start.done ? `, about ${duration((spent * (total - done)) / (done - start.done))} left` : "";
  return `, ${counted(Math.round((computedTokens - start.computedTokens) / spent), "token")} a second${left}`;
}
