import { counted } from "../../../core/format-text.ts";
import { percent } from "../../../results/report/format-numbers.ts";
import type { Details } from "../../../stats/accuracy-details.ts";
import type { Series } from "../figure-types.ts";
import { type Group } from "../result-groups.ts";
import type { ChartDefinition } from "./chart-definition.ts";
import { amount } from "./numbers-and-axes.ts";

export const calibrationChart: ChartDefinition = {
  id: "calibration",
  tab: "Calibration",
  hasData: (group) => calibrationsIn(group).length > 0,

  build(group) {
    const calibrations = calibrationsIn(group);
    const most = Math.max(...calibrations.flatMap(({ bins }) => bins.map(({ answers }) => answers)));
    return {
      title: "Calibration",
      caption:
        "Below the diagonal a method is surer than it is right. Larger symbols hold more answers; the error is the mean gap (ECE).",
      layout: "multiples",
      panels: calibrations.map(({ series, error, bins }) => {
        const points = bins.map(({ confidence, accuracy, answers }) => ({
          x: confidence,
          y: accuracy,
          weight: answers / most,
          tooltip: `${percent(accuracy)} of ${counted(answers, "answer")} right at ${percent(confidence)} confidence`,
        }));
        return {
          kind: "xy",
          title: series.label,
          note: `error ${(100 * error).toFixed(1)} points`,
          x: { label: "Confidence", format: "percent", domain: [0, 1] },
          y: { label: "Accuracy", format: "percent", domain: [0, 1] },
          traces: [{ series, style: "line", points }],
          guides: [{ label: "Perfectly calibrated", style: "dotted", points: [0, 1].map((x) => ({ x, y: x })) }],
        };
      }),
      table: {
        columns: ["Method", "Confidence", "Accuracy", "Answers"],
        rows: calibrations.flatMap(({ series, bins }) =>
          bins.map((bin) => [series.label, percent(bin.confidence), percent(bin.accuracy), amount(bin.answers)]),
        ),
      },
    };
  },
};

function calibrationsIn({ entries }: Group): (NonNullable<Details["calibration"]> & { series: Series })[] {
  return entries.flatMap(({ series, row: { details } }) =>
    details.calibration ? [{ series, ...details.calibration }] : [],
  );
}
