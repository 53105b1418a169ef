// Styles that all panels share. Colours are CSS variables, so a change of theme needs no redrawing.
import * as Plot from "@observablehq/plot";
import { at } from "../../../core/lists.ts";
import type { Axis, Guide, Series, Trace } from "../figure-types.ts";
import { type Block, element, textMeasurer } from "./drawing-primitives.ts";
import { LINE, thinTicks } from "./label-layout.ts";
import { wrap } from "./wrap-text.ts";

const SYMBOLS = ["circle", "square", "triangle", "diamond", "cross", "star", "wye"] as const;
const DASHES = ["none", "7 3", "2 3", "9 3 2 3", "4 4", "12 4"];
const GUIDE_DASHES: Record<Guide["style"], string> = { dotted: "1 3", dashed: "5 4" };

export const AXIS = { color: "var(--muted)", tickSize: 0, tickPadding: 6, labelArrow: "none" } as const;
export const GRID = { stroke: "var(--rule)", strokeOpacity: 1 } as const;

export function guideStyle(style: Guide["style"]): Plot.MarkOptions {
  return { stroke: "var(--ink)", strokeWidth: 1.1, strokeLinecap: "round", strokeDasharray: GUIDE_DASHES[style] };
}

/** The x axis's title, wrapped to `width`, and the bottom margin that it needs. */
export function xAxisTitle({ label }: Axis, width: number): { mark: Plot.Text; marginBottom: number } {
  const lines = wrap(label, width, textMeasurer());
  const marginBottom = 29 + LINE * lines.length;
  const mark = Plot.text([lines.join("\n")], { frameAnchor: "bottom-right", dy: marginBottom - 6, fill: AXIS.color });
  return { mark, marginBottom };
}

/** Sets `data-method` on a mark, from which the style sheet derives the colour `--method`. */
export function colourOf({ method }: Series): Pick<Plot.MarkOptions, "render"> {
  return {
    render(index, scales, values, dimensions, context, next) {
      const drawn = next?.(index, scales, values, dimensions, context) ?? null;
      drawn?.setAttribute("data-method", method);
      return drawn;
    },
  };
}

/** Each of the 7 symbols can be solid, hollow or tinted, which tells 21 series apart without colour. */
export function symbolOf(series: Series): Plot.DotOptions {
  const round = Math.floor(series.variant / SYMBOLS.length) % 3;
  return {
    ...colourOf(series),
    symbol: at(SYMBOLS, series.variant % SYMBOLS.length),
    r: 4,
    stroke: "var(--method)",
    strokeWidth: round === 0 ? 0.5 : 1.2,
    fill: round === 1 ? "var(--paper)" : "var(--method)",
    fillOpacity: round === 2 ? 0.35 : 1,
  };
}

/** A line that is alone in its panel is solid. */
export function dashesOf({ variant }: Series, panel: readonly Trace[]): string {
  return panel.filter(({ style }) => style !== "dots").length > 1 ? at(DASHES, variant % DASHES.length) : "none";
}

/** Ticks for an axis that is `length` pixels long, about `spacing` apart unless the axis names its own. */
export function ticksOf(axis: Axis, length: number, spacing: number): Pick<Plot.AxisOptions, "ticks" | "tickFormat"> {
  const [low, high] = axis.domain;
  if (axis.ticks) {
    const labels = new Map(axis.ticks.map(({ value, label }) => [value, label]));
    const widest = Math.max(...[...labels.values()].map(textMeasurer()));
    const kept = thinTicks(axis.ticks, ((widest + 9) / length) * (high - low));
    return { ticks: kept.map(({ value }) => value), tickFormat: (value: number) => labels.get(value) };
  }
  const tickFormat = (value: number): string => value.toLocaleString("en-US", FORMATS[axis.format]);
  if (axis.log) return { ticks: logTicks(low, high, length / spacing), tickFormat };
  const ticks = Math.max(3, Math.floor(length / spacing));
  if (axis.format !== "points") return { ticks, tickFormat };
  return { ticks, tickFormat: (value: number) => tickFormat(100 * value) };
}

const FORMATS: Record<Axis["format"], Intl.NumberFormatOptions> = {
  percent: { style: "percent", maximumFractionDigits: 1 },
  points: { signDisplay: "exceptZero", maximumFractionDigits: 1 },
  number: { maximumSignificantDigits: 4 },
};

function logTicks(low: number, high: number, room: number): number[] {
  const steps = 3 * Math.log10(high / low) <= room ? [1, 2, 5] : [1, 3];
  const ticks: number[] = [];
  for (let power = 10 ** Math.floor(Math.log10(low)); power <= high; power *= 10)
    ticks.push(...steps.map((step) => step * power));
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/** Plot's output as an SVG group, without its styles and ARIA labels: the figure is one image with one description. */
export function plotBlock(options: Plot.PlotOptions & { height: number }): Block {
  const plot = Plot.plot(options);
  plot.querySelector("style")?.remove();
  for (const labelled of plot.querySelectorAll("[aria-label]")) labelled.removeAttribute("aria-label");
  return { node: element("g", { "text-anchor": "middle" }, ...plot.childNodes), height: options.height };
}
