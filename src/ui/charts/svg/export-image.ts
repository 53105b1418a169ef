import type { Figure } from "../figure-types.ts";
import { drawFigure } from "./draw-figure.ts";

export type Format = "svg" | "png";

/** Fixed, so that a chart saved on a phone equals one saved on a laptop. */
const WIDTH = 900;
const PNG_SCALE = 2;

interface ImageStyle {
  /** The light theme's colours on pure white. Otherwise the image has the current theme's. */
  onWhite: boolean;
  /** Whether the image includes the title, scope and caption. */
  withText: boolean;
}

/** The chart as a self-contained image. */
export async function exportImage(figure: Figure, format: Format, { onWhite, withText }: ImageStyle): Promise<Blob> {
  const drawing = drawFigure(figure, WIDTH, { standalone: true, withText });
  inlineColours(drawing, onWhite);
  const svg = new Blob([new XMLSerializer().serializeToString(drawing)], { type: "image/svg+xml" });
  return format === "svg" ? svg : toPng(svg);
}

/** Replaces CSS variables with their values, which can be computed only while the SVG is in the document. */
function inlineColours(drawing: SVGElement, onWhite: boolean): void {
  const container = Object.assign(document.createElement("div"), { hidden: true });
  container.classList.toggle("on-white", onWhite);
  container.append(drawing);
  document.body.append(container);
  const colours = [drawing, ...drawing.querySelectorAll("*")].flatMap((node) =>
    (["fill", "stroke"] as const)
      .filter((paint) => node.getAttribute(paint)?.startsWith("var("))
      .map((paint) => ({ node, paint, colour: getComputedStyle(node)[paint] })),
  );
  container.remove();
  for (const { node, paint, colour } of colours) node.setAttribute(paint, colour);
}

async function toPng(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return await canvas.convertToBlob({ type: "image/png" });
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
