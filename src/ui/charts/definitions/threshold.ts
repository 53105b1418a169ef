import { at, groupBy, mean } from "../../../core/lists.ts";
import type { FittedThreshold } from "../../../methods/eot.ts";
import { percent } from "../../../results/report/format-numbers.ts";
import type { Axis, Series, Trace, XyPanel } from "../figure-types.ts";
import { type Group, type Scored, scoredEntries } from "../result-groups.ts";
import type { ChartDefinition } from "./chart-definition.ts";
import { amount, withInterval, shareAxis } from "./numbers-and-axes.ts";

/** Arms that differ only in threshold, sorted by threshold. */
interface Sweep {
  series: Series;
  steps: (Scored & { threshold: number })[];
}

export const thresholdChart: ChartDefinition = {
  id: "threshold",
  tab: "Threshold",
  hasData: (group) => sweepsIn(group).length > 0 || scoredEntries(group).some((entry) => fitsOf(entry).length > 0),

  build(group) {
    const sweeps = sweepsIn(group);
    const fitted = scoredEntries(group).flatMap(fittedTraces);
    const traces = [...sweeps.map(accuracyTrace), ...fitted];
    const all = traces.flatMap(({ points }) => points);
    const [low, high] = [Math.min(...all.map(({ x }) => x)), Math.max(...all.map(({ x }) => x))];
    const x: Axis = { label: "Threshold", format: "number", domain: [low, high] };
    // A baseline that has a threshold is already plotted as a point.
    const baselines = scoredEntries(group).filter(
      ({ series, arm }) => series.variant === 0 && !("threshold" in arm.settings),
    );

    const accuracies: XyPanel = {
      kind: "xy",
      x,
      y: shareAxis([
        ...all.flatMap(({ y, interval }) => interval ?? [y]),
        ...baselines.map(({ accuracy }) => accuracy),
      ]),
      traces,
      guides: baselines.map(({ series: { label }, accuracy: y }) => ({
        label,
        style: "dashed",
        points: [low, high].map((end) => ({ x: end, y })),
      })),
    };
    return {
      title: "Accuracy against threshold",
      caption:
        fitted.length > 0
          ? "The threshold is fitted where the curve on spare questions is highest. The symbol is what it then scored."
          : "A higher threshold asks again more often: see where accuracy stops rising. Upright lines are 95% intervals.",
      panels: sweeps.length > 0 ? [accuracies, callsPanel(sweeps, x)] : [accuracies],
      legend: traces.map(({ series }) => series),
      table: {
        columns: ["Method", "Threshold", "Accuracy (95% interval)", "Calls per question"],
        rows: [
          ...baselines.map((entry) => rowOf(entry, "")),
          ...sweeps.flatMap(({ series, steps }) =>
            steps.map((step) => rowOf({ ...step, series }, amount(step.threshold))),
          ),
          ...fitted.flatMap(({ series, points }) =>
            points.map((point) => [series.label, amount(point.x), withInterval(point.y, point.interval ?? null), ""]),
          ),
        ],
      },
    };
  },
};

function sweepsIn(group: Group): Sweep[] {
  const steps = scoredEntries(group).flatMap((entry) => {
    const { threshold } = entry.arm.settings;
    return typeof threshold === "number" ? [{ ...entry, threshold }] : [];
  });
  const alike = groupBy(steps, ({ arm: { method, reading, shots, settings } }) =>
    JSON.stringify([method, reading, shots, { ...settings, threshold: null }]),
  );
  return [...alike.values()]
    .filter((sweep) => sweep.length > 1)
    .map((sweep) => {
      const { series } = at(sweep, 0);
      const rest = /\((.*)\)$/.exec(series.label)?.[1]?.split(", ") ?? [];
      const kept = rest.filter((difference) => !difference.startsWith("threshold ")).join(", ");
      const label = series.label.replace(/ \(.*\)$/, kept && ` (${kept})`);
      return { series: { ...series, label }, steps: sweep.sort((a, b) => a.threshold - b.threshold) };
    });
}

function accuracyTrace({ series, steps }: Sweep): Trace {
  const points = steps.map(({ threshold: x, accuracy: y, row: { interval } }) => {
    return { x, y, interval, tooltip: `${withInterval(y, interval)} at ${amount(x)}` };
  });
  return { series, style: "line", points };
}

function callsPanel(sweeps: readonly Sweep[], x: Axis): XyPanel {
  const traces = sweeps.map(({ series, steps }): Trace => {
    const points = steps.map((step) => {
      const [x, y] = [step.threshold, callsOf(step)];
      return { x, y, tooltip: `${amount(y)} calls at ${amount(x)}` };
    });
    return { series, style: "line", points };
  });
  const most = Math.max(...sweeps.flatMap(({ steps }) => steps.map(callsOf)));
  const y: Axis = { label: "Calls per question", format: "number", domain: [0, Math.floor(most) + 1] };
  return { kind: "xy", x, y, traces };
}

function fitsOf({ repeats }: Scored): (FittedThreshold & { accuracy: number })[] {
  return repeats.flatMap(({ fitted, accuracy }) =>
    "curve" in fitted && accuracy !== null ? [{ ...(fitted as unknown as FittedThreshold), accuracy }] : [],
  );
}

/** Each repeat fits its own threshold, and the curve is their mean. The row's interval suits only a single fit. */
function fittedTraces(entry: Scored): Trace[] {
  const fits = fitsOf(entry);
  if (fits.length === 0) return [];
  const { series } = entry;
  const interval = fits.length === 1 ? entry.row.interval : null;
  const curve = at(fits, 0).curve.map(({ threshold: x }, step) => {
    const y = mean(fits.map((fit) => at(fit.curve, step).accuracy));
    return { x, y, tooltip: `${percent(y)} at ${amount(x)}` };
  });
  const chosen = fits.map(({ threshold: x, accuracy: y }) => {
    return { x, y, interval, tooltip: `${withInterval(y, interval)} at ${amount(x)}` };
  });
  return [
    { series: { ...series, label: `${series.label}, spare questions` }, style: "curve", points: curve },
    { series: { ...series, label: `${series.label}, scored questions` }, style: "dots", points: chosen },
  ];
}

function callsOf({ row }: Scored): number {
  return row.cost.calls / row.items;
}

function rowOf(entry: Scored, threshold: string): string[] {
  return [entry.series.label, threshold, withInterval(entry.accuracy, entry.row.interval), amount(callsOf(entry))];
}
