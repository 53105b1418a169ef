// Series names drawn inside a panel. A name that does not fit appears only in the legend.
import type * as Plot from "@observablehq/plot";
import { at } from "../../../core/lists.ts";
import type { Point, Trace } from "../figure-types.ts";
import { LINE, placeLabels, spread } from "./label-layout.ts";
import { element, measurer } from "./elements.ts";

export function namesByPoints(traces: readonly Trace[]): Plot.RenderFunction {
  const named = traces.filter(({ name }) => name);
  return (_index, scales, _values, { width, height, marginLeft, marginBottom }) => {
    const points = named.map((trace) => {
      const { x, y, interval } = endOf(trace);
      const [bottom, top] = interval ?? [y, y];
      const down = (value: number): number => Number(scales.y?.(value));
      const place = { x: Number(scales.x?.(x)), y: down(y), top: down(top), bottom: down(bottom) };
      return { ...place, width: measurer()(trace.name ?? "") };
    });
    const frame = { x: marginLeft, y: LINE, width: width - marginLeft, height: height - marginBottom - LINE };
    const names = placeLabels(points, frame).flatMap((box, index) =>
      box ? [nameAt(at(named, index), box.x, box.y + LINE / 2)] : [],
    );
    return element("g", { "text-anchor": "start" }, ...names);
  };
}

/** Labels the lines in the right margin, except those that end early. */
export function namesInMargin(lines: readonly Trace[]): Plot.RenderFunction {
  const last = Math.max(...lines.map((line) => endOf(line).x));
  const named = lines.filter((line) => line.name && endOf(line).x === last);
  return (_index, scales, _values, { width, height, marginRight, marginBottom }) => {
    const wanted = named.map((line) => Number(scales.y?.(endOf(line).y)));
    const names = spread(wanted, height - marginBottom).map((y, index) =>
      nameAt(at(named, index), width - marginRight + 4, y),
    );
    return element("g", { "text-anchor": "start" }, ...names);
  };
}

function endOf({ points }: Trace): Point {
  return at(points, points.length - 1);
}

function nameAt({ name = "", series: { method } }: Trace, x: number, middle: number): SVGElement {
  return element("text", { x, y: middle + 4, "data-method": method, fill: "var(--method)" }, name);
}
