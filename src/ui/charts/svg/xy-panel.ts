// A panel with two numeric axes.
import * as Plot from "@observablehq/plot";
import type { Point, Trace, XyPanel } from "../figure-types.ts";
import { type Block, textMeasurer } from "./drawing-primitives.ts";
import { AXIS, dashesOf, GRID, guideStyle, colourOf, plotBlock, symbolOf, ticksOf, xAxisTitle } from "./plot-styles.ts";
import { labelPoints, labelLineEnds } from "./series-labels.ts";

/** The horizontal offset between series at the same x, so that their intervals do not hide each other. */
const STAGGER = 4;

export function drawXy(panel: XyPanel, width: number, height: number): Block {
  const { x, y, traces, guides = [] } = panel;
  const lines = traces.filter(({ style }) => style === "line");
  const namesWidth = Math.max(0, ...lines.map(({ name = "" }) => textMeasurer()(name))) + 10;
  const namedInMargin = namesWidth < width / 4;
  const marginRight = namedInMargin ? Math.max(16, namesWidth) : 16;
  const { mark: xTitle, marginBottom } = xAxisTitle(x, width - marginRight);
  const margins = { marginLeft: 42, marginRight, marginTop: 24, marginBottom };
  const xTicks = ticksOf(x, width - margins.marginLeft - margins.marginRight, 64);
  const yTicks = ticksOf(y, height - margins.marginTop - margins.marginBottom, 42);
  const shiftOf = (trace: Trace): number =>
    lines.includes(trace) ? (lines.indexOf(trace) - (lines.length - 1) / 2) * STAGGER : 0;
  const inset = traces.some(({ style }) => style === "bars") ? 0 : 6 + (STAGGER * lines.length) / 2;

  return plotBlock({
    width,
    height,
    ...margins,
    x: { domain: x.domain, type: x.log ? "log" : "linear", inset },
    y: { domain: y.domain },
    r: { type: "identity" },
    marks: [
      Plot.gridY({ ...GRID, ticks: yTicks.ticks }),
      Plot.axisY({ ...AXIS, ...yTicks, label: null }),
      Plot.axisX({ ...AXIS, ...xTicks, tickSize: 4, tickPadding: 3, label: null }),
      Plot.ruleY([y.domain[0]], { stroke: "var(--edge)" }),
      Plot.text([y.label], { frameAnchor: "top-left", dx: -margins.marginLeft, dy: -22, fill: "var(--muted)" }),
      xTitle,
      traces.map((trace) => marksOf(trace, shiftOf(trace), dashesOf(trace.series, traces))),
      guides.map(({ points, style }) => Plot.line(points, { ...guideStyle(style), x: "x", y: "y" })),
      namedInMargin ? labelLineEnds(lines) : null,
      labelPoints(traces.filter(({ style }) => style === "dots")),
    ],
  });
}

function marksOf({ series, style, points }: Trace, dx: number, strokeDasharray: string): Plot.Markish {
  const title = points.map(({ tooltip }) => `${series.label}: ${tooltip}`);
  const colour = colourOf(series);
  if (style === "bars") {
    const [x1, x2] = [-0.38, 0.38].map((side) => points.map(({ x }) => x + side));
    return Plot.rectY(points, { ...colour, x1, x2, y: "y", title, fill: "var(--method)", fillOpacity: 0.8 });
  }
  const stroke = { ...colour, dx, x: "x", stroke: "var(--method)" };
  const spans = points.flatMap(({ x, interval }) => (interval ? [{ x, y1: interval[0], y2: interval[1] }] : []));
  const r = points.map(({ weight }: Point) => (weight === undefined ? 4 : 1.5 + 2.7 * Math.sqrt(weight)));
  return [
    Plot.ruleX(spans, { ...stroke, y1: "y1", y2: "y2", strokeWidth: 1.3, strokeOpacity: 0.5 }),
    style === "dots" ? null : Plot.line(points, { ...stroke, y: "y", strokeWidth: 1.5, strokeDasharray }),
    style === "curve" ? null : Plot.dot(points, { ...symbolOf(series), dx, x: "x", y: "y", r, title }),
  ];
}
