// Measurements in words, for the benchmark's page and for `npm run bench`.
import { counted } from "../core/format-text.ts";
import { at, sum } from "../core/lists.ts";
import { DASH } from "../results/report/format-numbers.ts";
import type { Table } from "../results/report/table.ts";
import { largestDifference, type Measurement, WAYS } from "./measurement.ts";

export const whole = (count: number): string => Math.round(count).toLocaleString("en-US");

/** One workload in several ways, the first of which is Winnow's own. `floor` is in tokens. */
export function clockTable(title: string, measurements: readonly Measurement[], floor?: number): Table {
  const ours = at(measurements, 0);
  const rows = measurements.map((measurement) => {
    const { way, cost, gpuSeconds } = measurement;
    const isPublic = way === "public-api";
    const { difference, requests } = largestDifference(ours, measurement);
    return [
      WAYS[way],
      whole(cost.calls),
      whole(cost.promptTokens),
      whole(cost.computedTokens),
      isPublic ? "" : whole(cost.passes),
      cost.seconds.toFixed(1),
      ours.cost.seconds > 0 ? `${(cost.seconds / ours.cost.seconds).toFixed(1)} x` : DASH,
      isPublic ? "" : cost.seconds > 0 ? `${((100 * gpuSeconds) / cost.seconds).toFixed(0)}%` : DASH,
      isPublic || measurement === ours ? "" : requests > 0 ? difference.toExponential(1) : DASH,
    ];
  });
  const columns = ["Way", "Calls", "Prompt tokens", "Computed", "Passes", "Seconds", "Time", "GPU busy", "Difference"];
  if (floor !== undefined) rows.push(["Floor", "", "", whole(floor), "", "", "", "", ""]);
  const caption = `${deviceLine(ours)} Difference is the largest in any label's probability, from Winnow's.`;
  return { title, caption, columns, rows };
}

/** "20 questions, 4 methods, 5 examples". A small set may have fewer of each than were asked for. */
export function describeWorkload({ arms }: Measurement): string {
  const { size, shots } = at(arms, 0);
  return [counted(size, "question"), counted(arms.length, "method"), counted(shots, "example")].join(", ");
}

/** A sentence if some questions got no answer, and so took no time. */
export function describeUnanswered({ arms }: Pick<Measurement, "arms">): string[] {
  const all = sum(arms.map(({ size }) => size));
  const missing = all - sum(arms.map(({ outcomes }) => outcomes.answered ?? 0));
  if (missing === 0) return [];
  const isTooLong = arms.some(({ outcomes }) => outcomes["too-long"]);
  const advice = isTooLong ? " Prompts were too long for the context: raise it." : "";
  return [`${whole(missing)} of ${counted(all, "answer")} could not be computed.${advice}`];
}

function deviceLine({ environment: { gpu, models, winnow, browser = "" } }: Measurement): string {
  const adapter = [gpu?.vendor, gpu?.architecture, gpu?.description].filter(Boolean).join(" ");
  const { name, strategy } = at(models, 0);
  const caveat = gpu?.software ? " This is a software GPU, so these are not a laptop's times." : "";
  return `${name} (${strategy}) on ${adapter}, in ${/(Edg|Firefox|Chrome|Version)\/\d+/.exec(browser)?.[0] ?? browser}, with Winnow ${winnow}.${caveat}`;
}
