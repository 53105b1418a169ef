import { counted } from "../../../core/format-text.ts";
import type { Curves } from "../../../results/report/confidence-table.ts";
import { percent } from "../../../results/report/format-numbers.ts";
import { scoredEntries } from "../result-groups.ts";
import { type ChartDefinition, limitSeries } from "./chart-definition.ts";
import { shareAxis } from "./numbers-and-axes.ts";

export const CONFIDENCE_CHART = "confidence";

/** The curves need every answer, so they are not in the run's record. They are empty until they have been read. */
export function confidenceChart(curves: Curves): ChartDefinition {
  return {
    id: CONFIDENCE_CHART,
    tab: "Confidence",
    hasData: (group) => scoredEntries(group).length > 0,

    build(group, choose) {
      const all = scoredEntries(group).map((entry) => ({ ...entry, curve: curves[entry.row.arm] ?? [] }));
      const entries = limitSeries(all, choose);
      const accuracies = entries.flatMap(({ accuracy, curve }) => [accuracy, ...curve.map((point) => point.accuracy)]);
      const drawn = entries.filter(({ curve }) => curve.length > 0);
      const traces = drawn.map(({ series, curve }) => ({
        series,
        style: "line" as const,
        points: curve.map(({ share, accuracy, kept, confidence }) => ({
          x: share,
          y: accuracy,
          weight: share,
          tooltip: `${percent(accuracy)} of ${counted(kept, "answer")} right at a confidence of ${confidence} or more`,
        })),
      }));
      return {
        title: "Accuracy against the share of answers kept",
        caption:
          "The most confident answers are kept first. Small symbols rest on few answers. A written reply has no confidence.",
        panels: [
          {
            kind: "xy",
            x: { label: "Answers kept", format: "percent", domain: [0, 1] },
            y: shareAxis(accuracies),
            traces,
          },
        ],
        legend: drawn.map(({ series }) => series),
        table: {
          columns: ["Method", "Answers kept", "Accuracy", "Least confidence"],
          rows: drawn.flatMap(({ series, curve }) =>
            curve.map((point) => [
              series.label,
              percent(point.share),
              percent(point.accuracy),
              point.confidence.toFixed(4),
            ]),
          ),
        },
      };
    },
  };
}
