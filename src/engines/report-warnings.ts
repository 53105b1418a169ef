// What an engine's report means for a reader of the results.
import { counted } from "../core/format-text.ts";
import type { EngineReport, StoredModelReport } from "./report.ts";

/** Whether every model is known to compute a shared prefix only once. */
export function reusesPrefixes({ models, endpoints }: EngineReport): boolean {
  return !endpoints && models.every(({ strategy }) => strategy === "batched" || strategy === "rewind");
}

export function engineWarnings({ models }: EngineReport): string[] {
  return models.flatMap(loadWarnings);
}

export function deviceWarnings({ gpu }: EngineReport): string[] {
  return gpu?.software ? ["This browser has only a software GPU: results hold, but real models are very slow."] : [];
}

function loadWarnings(report: StoredModelReport): string[] {
  const { name, mergeBarrier, selfCheck, strategy, slidingWindow, template } = report;
  const warnings = [];
  if (!selfCheck.passed) {
    const deviation = Math.max(selfCheck.pieces, selfCheck.rewind ?? 0).toPrecision(2);
    warnings.push(
      `${name}: on this device a prompt computed in pieces differs from the same prompt computed whole (by ${deviation}, ` +
        `where ${selfCheck.tolerance} is allowed). Every prompt is computed whole instead, which is much slower.`,
    );
  } else if (strategy === "largest-chunks") {
    warnings.push(
      `${name}: its compiled model may have a race that Winnow could not mend (${mergeBarrier}). The self-check saw no harm, ` +
        "but a race can come and go, so every prompt is computed whole, which is much slower.",
    );
  }
  if (slidingWindow !== undefined) {
    warnings.push(
      `${name}: some of its layers see only the last ${counted(slidingWindow, "token")}, and prompts that share a pass ` +
        `would be wrong past that, so they go one at a time. With a context of ${slidingWindow} they can share passes.`,
    );
  }
  if (selfCheck.batch !== undefined && strategy !== "batched") {
    warnings.push(`${name}: it failed the self-check with several prompts in one pass, so they go one at a time.`);
  }
  if (report.isolated === false) {
    warnings.push(
      `${name}: it ran on one thread, because the page was not cross-origin isolated. Reload the page, or use ` +
        "Chrome, Edge or Firefox outside a private window, to compute on several.",
    );
  }
  if (template === "conv_template") {
    warnings.push(`${name}: it has no usable chat template of its own, so chat prompts use MLC's approximation.`);
  }
  return warnings;
}
