import { at } from "../../../core/lists.ts";
import { commonestClassScore } from "../../../results/report/class-tables.ts";
import { nameBaseline } from "../../../results/method-result.ts";
import { percent } from "../../../results/report/format-numbers.ts";
import type { RowsPanel } from "../figure-types.ts";
import { type Scored, scoredEntries } from "../result-groups.ts";
import type { ChartDefinition } from "./chart-definition.ts";
import { differenceWithInterval, paddedDomain, withInterval, shareAxis } from "./numbers-and-axes.ts";

export const accuracyChart: ChartDefinition = {
  id: "accuracy",
  tab: "Accuracy",
  hasData: (group) => scoredEntries(group).length > 0,

  build(group) {
    const scored = scoredEntries(group);
    const { details } = at(scored, 0).row;
    const [{ chance, longest, macroF1 }, commonest] = [details, commonestClassScore(details)];
    const guides: RowsPanel["guides"] = [];
    if (chance !== null) guides.push({ label: "Chance", style: "dotted", value: chance });
    if (commonest !== null) guides.push({ label: "Always the commonest class", style: "dashed", value: commonest });
    if (longest !== null && macroF1 === undefined)
      guides.push({ label: "Always the longest option", style: "dashed", value: longest });
    const compared = scored.some(({ comparison }) => comparison);
    const difference = `Points against ${nameBaseline(group.entries)}`;

    const accuracies: RowsPanel = {
      kind: "rows",
      x: shareAxis([...scored.flatMap(({ row }) => row.interval ?? []), ...guides.map(({ value }) => value)]),
      rows: scored.map(({ series, accuracy, row: { interval } }) => ({
        label: series.label,
        marks: [{ series, value: accuracy, interval, tooltip: withInterval(accuracy, interval) }],
      })),
      guides,
    };
    return {
      title: "Accuracy",
      caption: compared
        ? "Lines are 95% intervals, corrected for the number of methods where they show a difference. One that spans zero may be luck."
        : "The line is the 95% interval: more questions make it shorter.",
      panels: compared ? [accuracies, differencePanel(scored, difference)] : [accuracies],
      table: {
        columns: ["Method", "Accuracy (95% interval)", ...(compared ? [difference] : [])],
        rows: [
          ...scored.map((entry) => [
            entry.series.label,
            withInterval(entry.accuracy, entry.row.interval),
            formatDifference(entry),
          ]),
          ...guides.map(({ label, value }) => [label, percent(value), ""]),
        ].map((cells) => cells.slice(0, compared ? 3 : 2)),
      },
    };
  },
};

function differencePanel(scored: readonly Scored[], label: string): RowsPanel {
  return {
    kind: "rows",
    x: {
      label,
      format: "points",
      domain: paddedDomain([0, ...scored.flatMap(({ comparison }) => comparison?.interval ?? [])]),
    },
    rows: scored.map((entry) => {
      const { series, comparison } = entry;
      const marks = comparison && [
        { series, value: comparison.difference, interval: comparison.interval, tooltip: formatDifference(entry) },
      ];
      return { label: series.label, marks: marks ?? [] };
    }),
  };
}

function formatDifference({ comparison }: Scored): string {
  return comparison ? differenceWithInterval(comparison) : "";
}
