import type { Figure } from "../figure-types.ts";
import { drawSheet } from "./draw-figure.ts";

export type Format = "svg" | "png";

/** Fixed, so that a chart saved on a phone equals one saved on a laptop. */
const WIDTH = 900;
const PNG_SCALE = 2;

/** The chart as a self-contained image, in the current theme's colours. */
export async function imageOf(figure: Figure, format: Format): Promise<Blob> {
  const sheet = drawSheet(figure, WIDTH, { standalone: true });
  fixColours(sheet);
  const svg = new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });
  return format === "svg" ? svg : rasterised(svg);
}

/** Replaces CSS variables with their values, which can be computed only while the SVG is in the document. */
function fixColours(sheet: SVGElement): void {
  const stage = Object.assign(document.createElement("div"), { hidden: true });
  stage.append(sheet);
  document.body.append(stage);
  const colours = [sheet, ...sheet.querySelectorAll("*")].flatMap((node) =>
    (["fill", "stroke"] as const)
      .filter((paint) => node.getAttribute(paint)?.startsWith("var("))
      .map((paint) => ({ node, paint, colour: getComputedStyle(node)[paint] })),
  );
  stage.remove();
  for (const { node, paint, colour } of colours) node.setAttribute(paint, colour);
}

async function rasterised(svg: Blob): Promise<Blob> {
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
