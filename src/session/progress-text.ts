import { counted, duration, megabytes } from "../core/format-text.ts";
import { splitQuantization } from "../engines/quantization.ts";
import { hasReadyModel } from "../engines/report.ts";
import { restartMessage } from "../recovery/restart-messages.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { RunEvent } from "./context.ts";

export interface Progress {
  /** Changes only when the run moves on to something else. */
  stage: string;
  text: string;
  /** From 0 to 1, where it is known. */
  fraction: number | null;
  /** Lines for a terminal to keep, since `text` is soon overwritten. */
  lines?: string[];
}

/** Returns a function that puts one run's events into words. It remembers enough of them to tell the time left. */
export function createProgressFormatter(): (event: RunEvent) => Progress {
  const formatPace = createPaceFormatter();
  return (event) => formatEvent(event, formatPace);
}

function formatEvent(event: RunEvent, formatPace: (record: RunRecord) => string): Progress {
  if (event.kind === "data") return { stage: "data", text: event.text, fraction: event.fraction };
  if ("lines" in event) return { stage: "planning", text: "Planning the run", fraction: null, lines: event.lines };
  if (event.kind === "restart") {
    return { stage: "restarting", text: "Starting again", fraction: null, lines: [restartMessage(event.restart)] };
  }
  if (event.kind === "full") return { stage: "full", text: "Storage is full", fraction: null };
  if (event.kind === "record") {
    const { progress, cost, environment } = event.record;
    if (!hasReadyModel(environment)) return { stage: "preparing", text: "Fetching the model", fraction: null };
    const text = `${progress.done} of ${counted(progress.total, "answer")}, ${counted(cost.calls, "call")} so far${formatPace(event.record)}`;
    return { stage: "asking", text, fraction: progress.done / progress.total };
  }
  const { model, progress } = event;
  const { stage } = progress;
  if (stage !== "downloading")
    return {
      stage,
      text: stage === "loading" ? `Loading ${model}` : `Checking ${model} on this device`,
      fraction: null,
    };
  const action = splitQuantization(model).quantization ? "Reading and quantising" : "Downloading";
  const text = `${action} ${model}: ${megabytes(progress.bytes)} of ${megabytes(progress.total)} MB`;
  return { stage, text, fraction: progress.bytes / progress.total };
}

/** The first answers are slower than the rest, since they also compute the examples. */
const MIN_SECONDS = 2;

function createPaceFormatter(): (record: RunRecord) => string {
  /** Where the run stood before it computed anything: answers up to there came from the cache, in no time. */
  let start: { computedTokens: number; seconds: number; done: number } | undefined;
  return ({
    cost: { seconds, computedTokens },
    progress: { done, total, expected = total },
    experiment: { minutes = Infinity },
  }) => {
    // A resumed run counts its tokens and seconds from zero again.
    if (!start || computedTokens <= start.computedTokens) start = { computedTokens, seconds, done };
    const spent = seconds - start.seconds;
    if (spent < MIN_SECONDS) return "";
    const toGo = Math.min((spent * (expected - done)) / (done - start.done), 60 * minutes - seconds);
    const left = done > start.done && toGo >= 0 ? `, about ${duration(toGo)} left` : "";
    const speed = (computedTokens - start.computedTokens) / spent;
    return `, ${counted(speed < 1 ? Number(speed.toPrecision(1)) : Math.round(speed), "token")} a second${left}`;
  };
}
