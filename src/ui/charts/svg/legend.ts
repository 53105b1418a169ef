import * as Plot from "@observablehq/plot";
import type { Figure, Series } from "../figure-types.ts";
import { type Block, element, textMeasurer } from "./drawing-primitives.ts";
import { dashesOf, guideStyle, colourOf, plotBlock, symbolOf } from "./plot-styles.ts";
import { wrap } from "./wrap-text.ts";

const LINE = 18;
const SAMPLE_FRAME = { height: LINE, margin: 0, axis: null, y: { domain: [-1, 1] } };

interface LegendEntry {
  label: string;
  /** The line or symbol drawn before the label. */
  marks: Plot.Markish[];
  width: number;
}

/** Lays out the series and guides from left to right, wrapping as needed. */
export function drawLegend({ legend = [], panels }: Figure, width: number): Block {
  const guides = new Map(
    panels.flatMap(({ guides = [] }) => guides.map(({ label, style }) => [label, style] as const)),
  );
  const entries: LegendEntry[] = [
    ...legend.map((series) => seriesEntry(series, panels)),
    ...Array.from(guides, ([label, style]) => ({ label, marks: [Plot.ruleY([0], guideStyle(style))], width: 22 })),
  ];

  const measure = textMeasurer();
  const node = element("g", {});
  let [x, y, height] = [0, 0, 0];
  for (const entry of entries) {
    const lines = wrap(entry.label, width - entry.width - 5, measure);
    const entryWidth = entry.width + 5 + Math.max(...lines.map(measure));
    if (x > 0 && x + entryWidth > width) [x, y] = [0, height];
    const sample = plotBlock({ ...SAMPLE_FRAME, width: entry.width, marks: entry.marks });
    const text = lines.map((line, index) => element("text", { x: entry.width + 5, y: 13 + index * LINE }, line));
    node.append(element("g", { transform: `translate(${x},${y})` }, sample.node, ...text));
    x += entryWidth + 16;
    height = Math.max(height, y + lines.length * LINE);
  }
  return { node, height };
}

function seriesEntry(series: Series, panels: Figure["panels"]): LegendEntry {
  const traces = panels.flatMap((panel) => (panel.kind === "xy" ? [panel.traces] : []))[0] ?? [];
  const style = traces.find((trace) => trace.series.label === series.label)?.style ?? "dots";
  const strokeDasharray = dashesOf(series, traces);
  const line = { ...colourOf(series), stroke: "var(--method)", strokeWidth: 1.5, strokeDasharray };
  return {
    label: series.label,
    marks: [
      style === "dots" ? null : Plot.ruleY([0], line),
      style === "curve" ? null : Plot.dot([0], { ...symbolOf(series), frameAnchor: "middle" }),
    ],
    width: style === "dots" ? 12 : 34,
  };
}
