import { counted, duration } from "../../core/format-text.ts";
import { sum } from "../../core/lists.ts";
import type { Progress } from "../progress-text.ts";
import type { RowResult } from "./row-results.ts";

const INTERVAL_MS = 250;
/** The first rows are slower than the rest, since they also compute the examples. */
const MIN_SECONDS = 2;

/** Returns a function to call with the stored results, and then with each new one. `calls` counts the stored ones' too. */
export function createRowCounter(
  total: number,
  report: (progress: Progress, calls: number) => void,
): (results: readonly RowResult[]) => void {
  let start: { done: number; time: number } | undefined;
  let [done, calls, lastReport] = [0, 0, -Infinity];
  return (results) => {
    const now = performance.now();
    done += results.length;
    calls += sum(results.map((result) => result.calls));
    if (!start && done > 0) {
      const lines = [`${done.toLocaleString("en-US")} of ${counted(total, "distinct row")} had been answered before.`];
      report({ stage: "resuming", text: "Resuming", fraction: done / total, lines }, calls);
    }
    start ??= { done, time: now };
    if (now - lastReport < INTERVAL_MS && done < total) return;
    lastReport = now;
    const seconds = (now - start.time) / 1000;
    const isKnown = seconds >= MIN_SECONDS && done > start.done && done < total;
    const left = isKnown ? `, about ${duration((seconds * (total - done)) / (done - start.done))} left` : "";
    const text = `${done.toLocaleString("en-US")} of ${counted(total, "distinct row")}${left}`;
    report({ stage: "asking", text, fraction: done / total }, calls);
  };
}
