// Lays out a figure as one SVG: its text, legend and panels.
import { groupsOf, range } from "../../../core/lists.ts";
import type { Figure, Panel } from "../figure-types.ts";
import { type Block, element, FONT, textMeasurer, TEXT_SIZE } from "./drawing-primitives.ts";
import { drawLegend } from "./legend.ts";
import { drawRows } from "./rows-panel.ts";
import { printable, wrap } from "./wrap-text.ts";
import { drawXy } from "./xy-panel.ts";

const GUTTER = 14;
const PANEL_WIDTHS = {
  whole: { min: 380, max: Infinity },
  multiples: { min: 150, max: 470 },
  facets: { min: 200, max: 520 },
};
const MAX_COLUMNS = 4;
/** The panel width that each labelled tick needs. */
const TICK_WIDTH = 13;
/** A panel with named rows needs room for the names too. */
const MIN_ROWS_WIDTH = 270;

/** On the page, the title and caption are HTML. A `standalone` SVG has a background, and can include them. */
export function drawFigure(figure: Figure, width: number, { standalone = false, withText = false } = {}): SVGElement {
  const margin = withText ? 20 : standalone ? 4 : 0;
  const inner = width - 2 * margin;
  const muted = { fill: "var(--muted)" };
  const above = [paragraph(figure.title, inner, { size: 16, weight: 600 }), paragraph(figure.scope, inner, muted)];
  const body = [drawLegend(figure, inner), ...drawPanels(figure, inner)].filter(({ height }) => height > 0);
  const content = stack(withText ? [stack(above, 2), ...body, paragraph(figure.caption, inner, muted)] : body, 10);
  const height = Math.ceil(content.height) + 2 * margin;
  content.node.setAttribute("transform", `translate(${margin},${margin})`);

  const svg = element("svg", {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": printable(`${figure.title}. ${figure.scope}. ${figure.caption}`),
    fill: "var(--ink)",
    "font-family": FONT,
    "font-size": TEXT_SIZE,
  });
  if (standalone) svg.append(element("rect", { width, height, fill: "var(--paper)" }));
  svg.append(content.node);
  return svg;
}

function drawPanels({ panels, layout = "whole", rowLength = 1 }: Figure, width: number): Block[] {
  const { min, max } = PANEL_WIDTHS[layout];
  const needs = ({ kind, x }: Panel): number =>
    kind === "rows" ? MIN_ROWS_WIDTH : Math.min(max, (x.ticks?.length ?? 0) * TICK_WIDTH);
  const neededWidth = Math.max(min, ...panels.map(needs));
  const fitting = Math.floor((width + GUTTER) / (neededWidth + GUTTER));
  const most = Math.max(1, Math.min(panels.length, MAX_COLUMNS, fitting));
  // If the columns divide `rowLength`, panels that belong together start on a new row.
  const columns = range(most + 1).findLast((count) => count > 1 && rowLength % count === 0) ?? most;
  const panelWidth = Math.floor(Math.min(max, (width + GUTTER) / columns - GUTTER));
  const height = layout === "whole" ? Math.max(280, Math.min(340, panelWidth * 0.7)) : Math.max(200, panelWidth * 0.58);

  return groupsOf(panels, columns).map((row) => {
    const titles = row.map((panel) => drawPanelTitle(panel, panelWidth));
    // Panels in a row start at the same height, however their titles wrap.
    const titleHeight = Math.max(...titles.map((title) => title.height));
    const cells = row.map((panel, column) => {
      const drawn = panel.kind === "rows" ? drawRows(panel, panelWidth) : drawXy(panel, panelWidth, height);
      const cell = stack([{ node: titles[column]?.node ?? element("g", {}), height: titleHeight }, drawn], 2);
      cell.node.setAttribute("transform", `translate(${column * (panelWidth + GUTTER)},0)`);
      return cell;
    });
    return {
      node: element("g", {}, ...cells.map(({ node }) => node)),
      height: Math.max(...cells.map((cell) => cell.height)),
    };
  });
}

function drawPanelTitle(panel: Panel, width: number): Block {
  const lines = panel.facet ? [paragraph(panel.facet, width, { weight: 600 })] : [];
  if (panel.kind === "xy" && panel.title) {
    const title = paragraph(panel.title, width, { weight: 600, fill: "var(--method)" });
    title.node.setAttribute("data-method", panel.traces[0]?.series.method ?? "");
    lines.push(title);
  }
  return stack(panel.note ? [...lines, paragraph(panel.note, width, {})] : lines, 0);
}

function paragraph(text: string, width: number, { size = TEXT_SIZE, weight = 400, fill = "var(--ink)" }): Block {
  const step = Math.round(size * 1.35);
  const lines = wrap(text, width, textMeasurer(size, weight)).map((line, index) =>
    element("text", { y: size + index * step }, line),
  );
  return {
    node: element("g", { "font-size": size, "font-weight": weight, fill }, ...lines),
    height: lines.length * step,
  };
}

function stack(blocks: readonly Block[], gap: number): Block {
  const node = element("g", {});
  let top = 0;
  for (const block of blocks) {
    node.append(element("g", { transform: `translate(0,${top})` }, block.node));
    top += block.height + gap;
  }
  return { node, height: Math.max(0, top - gap) };
}
