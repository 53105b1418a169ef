import { at } from "../../../core/lists.ts";
import type { Axis } from "../figure-types.ts";
import { type Scored, scoredEntries } from "../result-groups.ts";
import type { ChartDefinition } from "./chart-definition.ts";
import { amount, withInterval, shareAxis } from "./numbers-and-axes.ts";

const MEASURES = {
  promptTokens: "Prompt tokens",
  calls: "Calls",
  computedTokens: "Computed tokens",
  generatedTokens: "Generated tokens",
  seconds: "Seconds",
} as const;
type Measure = keyof typeof MEASURES;

/** Beyond this ratio of costs, a linear axis would pile the cheap methods on one spot. */
const MAX_LINEAR_RATIO = 20;

export const costChart: ChartDefinition = {
  id: "cost",
  tab: "Cost",
  hasData: (group) => scoredEntries(group).length > 1,

  build(group, choose) {
    const scored = scoredEntries(group);
    const offered = (Object.entries(MEASURES) as [Measure, string][])
      .filter(([measure]) => group.timed || (measure !== "computedTokens" && measure !== "seconds"))
      .filter(([measure]) => measure === "calls" || scored.some(({ row }) => row.cost[measure]));
    const measure = choose("cost", "Cost in", offered);
    const costOf = ({ row }: Scored): number => (row.cost[measure] ?? 0) / row.items;
    const label = `${MEASURES[measure]} per question`;

    return {
      title: "Accuracy against cost",
      caption: "Higher is more accurate, and further left is cheaper. Lines are 95% intervals.",
      panels: [
        {
          kind: "xy",
          x: costAxis(label, scored.map(costOf)),
          y: shareAxis(scored.flatMap(({ row }) => row.interval ?? [])),
          traces: scored.map((entry) => {
            const { series, accuracy: y, row } = entry;
            const tooltip = `${withInterval(y, row.interval)} for ${amount(costOf(entry))} ${label.toLowerCase()}`;
            const points = [{ x: costOf(entry), y, interval: row.interval, tooltip }];
            return { series, style: "dots", points, name: nameOf(entry, scored) };
          }),
        },
      ],
      legend: scored.map(({ series }) => series),
      table: {
        columns: ["Method", "Accuracy (95% interval)", label],
        rows: scored.map((entry) => [
          entry.series.label,
          withInterval(entry.accuracy, entry.row.interval),
          amount(costOf(entry)),
        ]),
      },
    };
  },
};

/** The points of a sweep are too close for full labels, so they show only the swept value. */
function nameOf({ series: { label, method } }: Scored, all: readonly Scored[]): string {
  const isSweep = all.filter(({ series }) => series.method === method).length > 3;
  return (isSweep && /\(\w+ ([\d.]+)\)$/.exec(label)?.[1]) || label;
}

function costAxis(label: string, costs: readonly number[]): Axis {
  const sorted = costs.toSorted((a, b) => a - b);
  const [least, most] = [at(sorted, 0), at(sorted, sorted.length - 1)];
  return least > 0 && most / least > MAX_LINEAR_RATIO
    ? { label: `${label} (log scale)`, format: "number", log: true, domain: [least / 1.5, most * 1.5] }
    : { label, format: "number", domain: [0, most * 1.1 || 1] };
}
