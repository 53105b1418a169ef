import type { Measure } from "./wrap-text.ts";

export const FONT = "Inter, system-ui, sans-serif";
export const TEXT_SIZE = 12;

export function element(
  name: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.append(...children);
  return node;
}

let context: CanvasRenderingContext2D | null | undefined;

export function textMeasurer(size = TEXT_SIZE, weight = 400): Measure {
  return (text) => {
    context ??= document.createElement("canvas").getContext("2d");
    if (!context) return 0.6 * size * text.length;
    context.font = `${weight} ${size}px ${FONT}`;
    return context.measureText(text).width;
  };
}

/** An element drawn at the origin, which the caller translates into position. */
export interface Block {
  node: SVGElement;
  height: number;
}
