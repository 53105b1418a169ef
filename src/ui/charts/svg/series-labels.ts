// Series names drawn inside a panel. A name that does not fit appears only in the legend.
import type * as Plot from "@observablehq/plot";
import { at } from "../../../core/lists.ts";
import type { Point, Trace } from "../figure-types.ts";
import { element, textMeasurer } from "./drawing-primitives.ts";
import { LINE, placeLabels, spreadLabels } from "./label-layout.ts";

export function labelPoints(traces: readonly Trace[]): Plot.RenderFunction {
  const named = traces.filter(({ name }) => name);
  return (_index, scales, _values, { width, height, marginLeft, marginBottom }) => {
    const points = named.map((trace) => {
      const { x, y, interval } = lastPoint(trace);
      const [bottom, top] = interval ?? [y, y];
      const toPixelY = (value: number): number => Number(scales.y?.(value));
      const pixels = { x: Number(scales.x?.(x)), y: toPixelY(y), top: toPixelY(top), bottom: toPixelY(bottom) };
      return { ...pixels, width: textMeasurer()(trace.name ?? "") };
    });
    const frame = { x: marginLeft, y: LINE, width: width - marginLeft, height: height - marginBottom - LINE };
    const names = placeLabels(points, frame).flatMap((box, index) =>
      box ? [drawLabel(at(named, index), box.x, box.y + LINE / 2)] : [],
    );
    return element("g", { "text-anchor": "start" }, ...names);
  };
}

/** Labels the lines in the right margin, except those that end early. */
export function labelLineEnds(lines: readonly Trace[]): Plot.RenderFunction {
  const last = Math.max(...lines.map((line) => lastPoint(line).x));
  const named = lines.filter((line) => line.name && lastPoint(line).x === last);
  return (_index, scales, _values, { width, height, marginRight, marginBottom }) => {
    const wanted = named.map((line) => Number(scales.y?.(lastPoint(line).y)));
    const names = spreadLabels(wanted, height - marginBottom).map((y, index) =>
      drawLabel(at(named, index), width - marginRight + 4, y),
    );
    return element("g", { "text-anchor": "start" }, ...names);
  };
}

function lastPoint({ points }: Trace): Point {
  return at(points, points.length - 1);
}

function drawLabel({ name = "", series: { method } }: Trace, x: number, middle: number): SVGElement {
  return element("text", { x, y: middle + 4, "data-method": method, fill: "var(--method)" }, name);
}
