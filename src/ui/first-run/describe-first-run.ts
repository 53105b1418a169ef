// The words of the first run's offer.
import { counted, duration } from "../../core/format-text.ts";
import type { FirstRun } from "../../presets/first-run.ts";

export function describeRun({ title, onGpu, dataset, questions }: FirstRun): string {
  const kind = dataset === "sample" ? "general-knowledge" : "science exam";
  return `Put ${counted(questions, `${kind} question`)} to ${title} in four ways, on your ${onGpu ? "GPU" : "processor"}.`;
}

export function describeDownload({ downloadMB }: FirstRun, isDownloaded: boolean): string {
  return isDownloaded
    ? "None: this browser has the model."
    : `About ${Number(downloadMB.toPrecision(2)).toLocaleString("en-US")} MB, once. It starts when you press the button.`;
}

/** Says where the figure comes from, since only a speed that was measured here can be trusted. */
export function describeTime({ seconds, tokensPerSecond, isMeasured, onGpu }: FirstRun): string {
  const speed = `${tokensPerSecond.toLocaleString("en-US", { maximumSignificantDigits: 2 })} tokens a second`;
  if (isMeasured) return `About ${duration(seconds)}, at the ${speed} measured on this device.`;
  return onGpu
    ? `Not yet measured on your GPU. If it reads ${speed}, the run takes ${duration(seconds)}.`
    : `Roughly ${duration(seconds)}, going by another computer. Yours is not yet measured.`;
}
