// Joins the charts of several models and datasets into one figure of panels.
import { at, groupBy } from "../../core/lists.ts";
import { type HeadingPart, joinHeading } from "../../results/report/heading.ts";
import type { Choose, FigureContent } from "./definitions/chart-definition.ts";
import type { Axis, Figure, Panel } from "./figure-types.ts";

/** The chart of one model on one dataset. */
export interface Facet {
  scope: HeadingPart[];
  content: FigureContent;
}

/** What the facets have in common is the figure's scope, and the rest is written above each panel. */
export function combineFacets(facets: readonly Facet[], datasets: number, choose: Choose): Figure {
  const { scope, content: first } = at(facets, 0);
  if (facets.length === 1) return { ...first, scope: joinHeading(scope) };

  const isShared = ([, text]: HeadingPart, index: number): boolean =>
    facets.every((facet) => facet.scope[index]?.[1] === text);
  const names = facets.map((facet) => joinHeading(facet.scope.filter((part, index) => !isShared(part, index))));
  const contents = facets.map(({ content }) => content);
  const perMethod = first.layout === "multiples";
  const shown = perMethod ? contents.map(({ panels }) => panels) : choosePanels(contents, choose);
  const legend = contents.flatMap((content) => content.legend ?? []);
  return {
    title: [...new Set(contents.map(({ title }) => title))].join("; "),
    scope: joinHeading(scope.filter(isShared)),
    caption: [...new Set(contents.map(({ caption }) => caption))].join(" "),
    layout: perMethod ? "multiples" : "facets",
    rowLength: perMethod ? first.panels.length : datasets,
    panels: shareAxes(shown.flatMap((panels, index) => panels.map((panel) => ({ ...panel, facet: at(names, index) })))),
    legend: [...new Map(legend.map((series) => [series.label, series])).values()],
    table: joinTables(contents, names),
  };
}

/** A facet has room for one measure, so the user chooses between, say, accuracy and its difference from the baseline. */
function choosePanels(contents: readonly FigureContent[], choose: Choose): Panel[][] {
  const choices = at(contents, 0).panels.map((panel, index): [string, string] => [
    String(index + 1),
    (panel.kind === "rows" ? panel.x : panel.y).label,
  ]);
  const chosen = Number(choose("panel", "Show", choices));
  return contents.map(({ panels }) => panels.slice(chosen - 1, chosen));
}

/** Gives the panels of one measure the same scale, so that they can be compared by eye. */
function shareAxes(panels: readonly Panel[]): Panel[] {
  const valueAxis = (panel: Panel): Axis => (panel.kind === "rows" ? panel.x : panel.y);
  // A bias among 30 bars would not show on the scale of 2.
  const keyOf = (panel: Panel): string => {
    const hasBars = panel.kind === "xy" && panel.traces[0]?.style === "bars";
    return `${valueAxis(panel).label} ${hasBars ? panel.x.ticks?.length : ""}`;
  };
  const alike = groupBy(panels, keyOf);
  return panels.map((panel) => {
    const ends = (alike.get(keyOf(panel)) ?? []).flatMap((other) => valueAxis(other).domain);
    const shared: Axis = { ...valueAxis(panel), domain: [Math.min(...ends), Math.max(...ends)] };
    return panel.kind === "rows" ? { ...panel, x: shared } : { ...panel, y: shared };
  });
}

function joinTables(contents: readonly FigureContent[], names: readonly string[]): Figure["table"] {
  const columns = [...new Set(contents.flatMap(({ table }) => table.columns))];
  const rows = contents.flatMap(({ table }, index) =>
    table.rows.map((row) => [at(names, index), ...columns.map((title) => row[table.columns.indexOf(title)] ?? "")]),
  );
  return { columns: ["Panel", ...columns], rows };
}
