import { at } from "../../../core/lists.ts";
import type { Chart } from "./chart-definition.ts";
import type { RowsPanel } from "../figure-types.ts";
import { type Scored, scoredIn } from "../result-groups.ts";
import { around, estimate, points, shareAxis } from "./number-formats.ts";
import { percent, span } from "../../../results/report/format-numbers.ts";

export const accuracyChart: Chart = {
  id: "accuracy",
  tab: "Accuracy",
  has: (group) => scoredIn(group).length > 0,

  shape(group) {
    const scored = scoredIn(group);
    const { chance, longest } = at(scored, 0).row.details;
    const guides: RowsPanel["guides"] = [];
    if (chance !== null) guides.push({ label: "Chance", look: "dotted", value: chance });
    if (longest !== null) guides.push({ label: "Always the longest option", look: "dashed", value: longest });
    const compared = scored.some(({ comparison }) => comparison);
    const difference = `Points against ${at(group.entries, 0).series.label}`;

    const accuracies: RowsPanel = {
      kind: "rows",
      x: shareAxis("Accuracy", [
        ...scored.flatMap(({ row }) => row.interval ?? []),
        ...guides.map(({ value }) => value),
      ]),
      rows: scored.map(({ series, accuracy, row: { interval } }) => ({
        label: series.label,
        marks: [{ series, value: accuracy, interval, tip: estimate(accuracy, interval) }],
      })),
      guides,
    };
    return {
      title: "Accuracy",
      aid: compared
        ? "Lines are 95% intervals, corrected for the number of methods where they show a difference. One that spans zero may be luck."
        : "The line is the 95% interval: more questions make it shorter.",
      layout: "whole",
      panels: compared ? [accuracies, differencesOf(scored, difference)] : [accuracies],
      legend: [],
      table: {
        columns: ["Method", "Accuracy (95% interval)", ...(compared ? [difference] : [])],
        rows: [
          ...scored.map((entry) => [entry.series.label, estimate(entry.accuracy, entry.row.interval), gainOf(entry)]),
          ...guides.map(({ label, value }) => [label, percent(value), ""]),
        ].map((cells) => cells.slice(0, compared ? 3 : 2)),
      },
    };
  },
};

function differencesOf(scored: readonly Scored[], label: string): RowsPanel {
  return {
    kind: "rows",
    x: {
      label,
      format: "points",
      domain: around([0, ...scored.flatMap(({ comparison }) => comparison?.interval ?? [])]),
    },
    rows: scored.map((entry) => {
      const { series, comparison } = entry;
      const marks = comparison && [
        { series, value: comparison.difference, interval: comparison.interval, tip: gainOf(entry) },
      ];
      return { label: series.label, marks: marks ?? [] };
    }),
    guides: [],
  };
}

function gainOf({ comparison }: Scored): string {
  return comparison ? `${points(comparison.difference)} (${span(comparison.interval, points)})` : "";
}
