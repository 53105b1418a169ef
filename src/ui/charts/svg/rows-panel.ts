// A panel with one named row for each method or subject.
import * as Plot from "@observablehq/plot";
import { at, groupBy, range } from "../../../core/lists.ts";
import type { RowsPanel } from "../figure-types.ts";
import { type Block, textMeasurer } from "./drawing-primitives.ts";
import { AXIS, GRID, guideStyle, colourOf, plotBlock, symbolOf, ticksOf, xAxisTitle } from "./plot-styles.ts";
import { printable, wrap } from "./wrap-text.ts";

const LINE = 13;
const MARGIN_RIGHT = 18;
/** The vertical offset between the symbols of one row, so that equal values do not hide each other. */
const STAGGER = 5.5;
/** With more rows than this, the axis is repeated at the top. */
const MAX_ROWS_ONE_AXIS = 20;

export function drawRows({ x, rows, guides = [] }: RowsPanel, width: number): Block {
  const measure = textMeasurer();
  const labelWidth = Math.min(0.48 * width, 280);
  const labels = rows.map(({ label, note }) => {
    const suffix = note ? ` ${note}` : "";
    const lines = wrap(label, labelWidth - measure(suffix), measure, note ? 2 : 4);
    return lines.with(-1, printable(at(lines, lines.length - 1) + suffix));
  });
  const maxMarks = Math.max(...rows.map(({ marks }) => marks.length));
  const step = Math.max(
    rows.length > 8 ? 20 : 32,
    LINE * Math.max(...labels.map(({ length }) => length)) + 4,
    STAGGER * maxMarks + 6,
  );
  const long = rows.length > MAX_ROWS_ONE_AXIS;
  const marginLeft = Math.max(...labels.flat().map(measure)) + 14;
  const { mark: xTitle, marginBottom } = xAxisTitle(x, width - MARGIN_RIGHT);
  const margins = { marginLeft, marginRight: MARGIN_RIGHT, marginTop: long ? 22 : 4, marginBottom };
  const ticks = ticksOf(x, width - margins.marginLeft - margins.marginRight, 62);
  const placed = rows.flatMap(({ marks }, row) =>
    marks.map((mark, index) => ({ ...mark, y: row + ((index - (marks.length - 1) / 2) * STAGGER) / step })),
  );
  const [low, high] = x.domain;

  return plotBlock({
    width,
    height: rows.length * step + margins.marginTop + margins.marginBottom,
    ...margins,
    x: { domain: x.domain, inset: 6 },
    y: { domain: [rows.length - 0.5, -0.5], axis: null },
    marks: [
      maxMarks > 1 &&
        Plot.rect(
          range(rows.length).filter((row) => row % 2 === 0),
          { y1: (row: number) => row - 0.5, y2: (row: number) => row + 0.5, fill: "var(--rule)", fillOpacity: 0.3 },
        ),
      Plot.gridX({ ...GRID, ticks: ticks.ticks }),
      Plot.axisX({ ...AXIS, ...ticks, label: null }),
      long && Plot.axisX({ ...AXIS, ...ticks, anchor: "top", label: null }),
      xTitle,
      Plot.text(labels, {
        y: (_, row: number) => row,
        text: (lines: string[]) => lines.join("\n"),
        title: (_, row: number) => printable(at(rows, row).label),
        frameAnchor: "left",
        textAnchor: "end",
        lineHeight: 1.08,
        dx: -10,
      }),
      x.format === "points" && low <= 0 && high >= 0 && Plot.ruleX([0], { stroke: "var(--ink)" }),
      guides.map(({ value, style }) => Plot.ruleX([value], guideStyle(style))),
      Array.from(groupBy(placed, ({ series }) => series.variant).values(), (marks) => {
        const { series } = at(marks, 0);
        const spans = marks.flatMap(({ y, interval }) => (interval ? [{ y, x1: interval[0], x2: interval[1] }] : []));
        const title = marks.map(({ tooltip }) => `${series.label}: ${tooltip}`);
        const stroke = { ...colourOf(series), stroke: "var(--method)", strokeWidth: 2 };
        return [
          Plot.ruleY(spans, { ...stroke, y: "y", x1: "x1", x2: "x2" }),
          Plot.dot(marks, { ...symbolOf(series), x: "value", y: "y", title, ...(maxMarks > 1 && { r: 3.2 }) }),
        ];
      }),
    ].map((mark) => mark || null),
  });
}
