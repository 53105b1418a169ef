// Measurements in words, for the benchmark's page and for `npm run bench`.
import { at } from "../core/lists.ts";
import type { Table } from "../results/report/table.ts";
import { largestDifference, type Measurement, WAYS } from "./measurement.ts";

export const whole = (count: number): string => Math.round(count).toLocaleString("en-US");

/** One workload in several ways, the first of which is Winnow's own. `floor` is in tokens. */
export function clockTable(title: string, measurements: readonly Measurement[], floor?: number): Table {
  const ours = at(measurements, 0);
  const rows = measurements.map((measurement) => {
    const { way, cost, gpuSeconds } = measurement;
    const isPublic = way === "public-api";
    return [
      WAYS[way],
      whole(cost.calls),
      whole(cost.promptTokens),
      whole(cost.computedTokens),
      isPublic ? "" : whole(cost.passes),
      cost.seconds.toFixed(1),
      `${(cost.seconds / ours.cost.seconds).toFixed(1)} x`,
      isPublic ? "" : `${((100 * gpuSeconds) / cost.seconds).toFixed(0)}%`,
      isPublic || measurement === ours ? "" : largestDifference(ours, measurement).difference.toExponential(1),
    ];
  });
  const columns = ["Way", "Calls", "Prompt tokens", "Computed", "Passes", "Seconds", "Time", "GPU busy", "Difference"];
  if (floor !== undefined) rows.push(["Floor", "", "", whole(floor), "", "", "", "", ""]);
  const caption = `${deviceLine(ours)} Difference is the largest in any label's probability, from Winnow's.`;
  return { title, caption, columns, rows };
}

function deviceLine({ environment: { gpu, models, winnow, browser = "" } }: Measurement): string {
  const adapter = [gpu?.vendor, gpu?.architecture, gpu?.description].filter(Boolean).join(" ");
  const { name, strategy } = at(models, 0);
  const caveat = gpu?.software ? " This is a software GPU, so these are not a laptop's times." : "";
  return `${name} (${strategy}) on ${adapter}, in ${/(Edg|Firefox|Chrome|Version)\/\d+/.exec(browser)?.[0] ?? browser}, with Winnow ${winnow}.${caveat}`;
}
