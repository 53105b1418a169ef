// Describes a run's estimate in sentences.
import { counted, duration, megabytes } from "../core/format-text.ts";
import { describeAxes, HEADING_AXES, notableAxes } from "../core/grid-axes.ts";
import { groupBy } from "../core/lists.ts";
import type { Experiment } from "../experiment/schema.ts";
import { stopsEarly } from "../experiment/settings.ts";
import { resolvable } from "../stats/power.ts";
import type { CostEstimate, Bounds } from "./dry-run.ts";

export interface ModelEstimate extends CostEstimate {
  name: string;
  /** Set if a server runs the model. Token counts are then approximate. `wholeTokens` is the count with no reuse. */
  served?: { endpoint: string; wholeTokens: Bounds };
  /** Bytes of weights that are not yet in this browser. */
  toDownload: number;
  /** On this device, as last measured. */
  tokensPerSecond: number | null;
}

export interface RunEstimate {
  models: ModelEstimate[];
  /** `marked` is how many of the `questions` that are asked have a right answer. */
  datasets: { name: string; questions: number; marked: number }[];
  /** Whether there is more than one method. */
  compares: boolean;
  /** The experiment's keys that can end the run early. */
  stopping?: Pick<Experiment, "until" | "minutes">;
  notes: string[];
}

/** Even a gain of 15 points usually takes more questions than this to show. */
const FEW_TO_STOP_EARLY = 100;
const TOO_FEW_TO_STOP =
  "With so few questions, stopping early saves little and widens the intervals. Ask more (--limit), or turn it off (--until end).";

export function describeEstimate({ models, datasets, compares, stopping = {} }: RunEstimate): string[] {
  if (stopsEarly(stopping)) {
    const isSmall = stopping.until === "decided" && datasets.every(({ marked }) => marked < FEW_TO_STOP_EARLY);
    return [...models.flatMap(describeModel), describeStopping(stopping), ...(isSmall ? [TOO_FEW_TO_STOP] : [])];
  }
  const bySize = groupBy(compares ? datasets.filter(({ marked }) => marked > 0) : [], ({ marked }) => marked);
  return [
    ...models.flatMap(describeModel),
    ...Array.from(
      bySize,
      ([marked, same]) =>
        (bySize.size > 1 ? `${same.map(({ name }) => name).join(", ")}: ` : "") + describePower(marked),
    ),
  ];
}

function describeModel(estimate: ModelEstimate): string[] {
  const { name, served, calls, computedTokens, toDownload, tokensPerSecond, tooLong, unreadable } = estimate;
  const cost = `${name}: about ${formatBounds(calls, rounded)} calls, and ${formatBounds(computedTokens, rounded)} tokens to compute, less any that are cached.`;
  const time =
    tokensPerSecond === null
      ? "Its speed on this device is not yet measured; any short run measures it."
      : `That is about ${formatBounds(computedTokens, (tokens) => duration(tokens / tokensPerSecond))}, at the ${rounded(tokensPerSecond)} tokens a second measured here.`;
  const download = toDownload > 0 ? ` It is a download of ${megabytes(toDownload)} MB.` : "";
  const tooLongLines = tooLong.map(({ arm, tried, tooLong: count }) => {
    const axes = describeAxes(arm, notableAxes(arm, HEADING_AXES.slice(2))).join(", ");
    const share = count === tried ? `none of the first ${tried} fits` : `${count} of the first ${tried} do not fit`;
    return `Too long: ${arm.label} on ${arm.dataset} (${axes}): ${share}.`;
  });
  const unreadableLines = Array.from(
    groupBy(unreadable, ({ reason }) => reason),
    ([reason, some]) => {
      const methods = new Set(some.map(({ arm }) => `${arm.label} on ${arm.dataset}`));
      return `Cannot run: ${[...methods].join(", ")}. ${reason}`;
    },
  );
  const sent =
    served &&
    `They go to ${served.endpoint}. Counting every prompt whole, as a bill does, makes up to about ${rounded(served.wholeTokens[1])} tokens.`;
  return [`${cost} ${sent ?? time + download}`, ...tooLongLines, ...unreadableLines];
}

function describeStopping({ until, minutes }: NonNullable<RunEstimate["stopping"]>): string {
  const ends = [
    ...(until === "decided" ? ["a method stops once it has a verdict"] : []),
    ...(minutes === undefined ? [] : [`the run ends after ${duration(60 * minutes)} of asking`]),
  ];
  return `That is if every question is asked: ${ends.join(", and ")}.`;
}

function describePower(questions: number): string {
  const bounds = resolvable(questions);
  if (!bounds) return `${counted(questions, "question")} cannot tell any two methods apart.`;
  const points = formatBounds(bounds, (share) => (100 * share).toFixed(share < 0.03 ? 1 : 0));
  return `${counted(questions, "question")} can resolve a difference of about ${points} points: the less the methods disagree, the smaller.`;
}

function formatBounds([least, most]: Bounds, format: (value: number) => string): string {
  return format(least) === format(most) ? format(least) : `${format(least)} to ${format(most)}`;
}

function rounded(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: value < 1000 && Number.isInteger(value) ? 3 : 2 });
}
