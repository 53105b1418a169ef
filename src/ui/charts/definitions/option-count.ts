import { keyAlong } from "../../../core/grid-axes.ts";
import { at, groupBy } from "../../../core/lists.ts";
import { percent, points, span } from "../../../results/report/format-numbers.ts";
import type { Trace } from "../figure-types.ts";
import { type Group, scoredEntries } from "../result-groups.ts";
import { type ChartDefinition, type Choose, limitSeries } from "./chart-definition.ts";
import { withInterval, shareAxis } from "./numbers-and-axes.ts";

const RANGE = "Lowest to highest repeat";
const BARS_ARE = { interval: "are 95% intervals", range: "run from the lowest repeat to the highest" };
type Bars = keyof typeof BARS_ARE;

export const optionCountChart: ChartDefinition = {
  id: "options",
  tab: "Option count",
  spans: "options",
  hasData: (group, all) => scoredEntries(group).length > 0 && optionCountGroups(group, all).length > 1,

  build(group, choose, all) {
    const stops = toAxisPositions(optionCountGroups(group, all));
    const results = stops.flatMap((stop) => scoredEntries(stop.group).map((entry) => ({ ...entry, stop })));
    const hasRepeats = results.some(({ row }) => row.range);
    const bars = hasRepeats ? chooseBars(group, choose) : "interval";
    const everyTrace = Array.from(groupBy(results, ({ series }) => series.variant).values(), (ofMethod): Trace => ({
      series: at(ofMethod, 0).series,
      style: "line",
      name: at(ofMethod, 0).series.label,
      points: ofMethod.map(({ stop, accuracy: y, row }) => ({
        x: stop.value,
        y,
        interval: row[bars],
        tooltip: `${withInterval(y, row[bars])} with ${stop.label} options`,
      })),
    })).sort((a, b) => a.series.variant - b.series.variant);
    const traces = limitSeries(everyTrace, choose);
    const chance = stops.flatMap(({ value: x, chance: y }) => (y === null ? [] : [{ x, y }]));
    const relative = stops.every(({ label }) => isRelative(label));

    return {
      title: "Accuracy against option count",
      caption: `The flatter a method's line, the less extra options distract it. Upright lines ${BARS_ARE[bars]}.`,
      panels: [
        {
          kind: "xy",
          x: {
            label: relative ? "Options added or removed" : "Options per question",
            format: "number",
            domain: [at(stops, 0).value, at(stops, stops.length - 1).value],
            ticks: stops.map(({ value, label }) => ({ value, label })),
          },
          y: shareAxis([
            ...traces.flatMap((trace) => trace.points.flatMap(({ interval }) => interval ?? [])),
            ...chance.map(({ y }) => y),
          ]),
          traces,
          guides: [{ label: "Chance", style: "dotted", points: chance }],
        },
      ],
      legend: traces.map(({ series }) => series),
      table: {
        columns: ["Method", "Options", "Accuracy (95% interval)", ...(hasRepeats ? [RANGE] : []), "Chance"],
        rows: results.map(({ series, stop, accuracy, row }) => [
          series.label,
          stop.label,
          withInterval(accuracy, row.interval),
          ...(hasRepeats ? [row.range ? span(row.range, points) : ""] : []),
          stop.chance === null ? "" : percent(stop.chance),
        ]),
      },
    };
  },
};

/** SEDE's Figure 1 has the range. Other runs open on the interval, since the range leaves out the luck of the questions. */
function chooseBars({ preset }: Group, choose: Choose): Bars {
  const choices: [Bars, string][] = [
    ["interval", "95% interval"],
    ["range", RANGE],
  ];
  return choose("bars", "Upright lines", preset === "sede-figure-1" ? choices.toReversed() : choices);
}

/** The groups that differ from `own` only in option count, including `own`. */
function optionCountGroups(own: Group, all: readonly Group[]): Group[] {
  return all
    .filter(({ coordinates }) => keyAlong("options", coordinates) === keyAlong("options", own.coordinates))
    .filter((group) => scoredEntries(group).length > 0);
}

function isRelative(options: string): boolean {
  return /^[+-]/.test(options);
}

/** Sorted by option count. A mix of counts and changes (+1) has no common scale, so it is spaced evenly, by chance. */
function toAxisPositions(
  groups: readonly Group[],
): { group: Group; value: number; label: string; chance: number | null }[] {
  const stops = groups.map((group) => {
    const label = group.coordinates.options;
    return { group, label, value: Number(label), chance: at(scoredEntries(group), 0).row.details.chance };
  });
  if (new Set(stops.map(({ label }) => isRelative(label))).size === 1) return stops.sort((a, b) => a.value - b.value);
  return stops.sort((a, b) => (b.chance ?? 0) - (a.chance ?? 0)).map((stop, value) => ({ ...stop, value }));
}
