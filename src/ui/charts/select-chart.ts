import { AXES, type Axis, HEADING_AXES } from "../../core/grid-axes.ts";
import { at, groupBy, uniqueNames } from "../../core/lists.ts";
import { fileStem } from "../../exports/formats.ts";
import type { Curves } from "../../results/report/confidence-table.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { combineFacets } from "./combine-facets.ts";
import { subjectsChart } from "./definitions/accuracy-by-subject.ts";
import { accuracyChart } from "./definitions/accuracy.ts";
import { calibrationChart } from "./definitions/calibration.ts";
import type { ChartDefinition, Choose } from "./definitions/chart-definition.ts";
import { confidenceChart } from "./definitions/confidence.ts";
import { costChart } from "./definitions/cost.ts";
import { modelsChart } from "./definitions/models.ts";
import { optionCountChart } from "./definitions/option-count.ts";
import { positionChart } from "./definitions/position-bias.ts";
import { promptsChart } from "./definitions/prompts.ts";
import { survivalChart } from "./definitions/survival-by-round.ts";
import { thresholdChart } from "./definitions/threshold.ts";
import type { Figure } from "./figure-types.ts";
import { groupResults, scopeOf } from "./result-groups.ts";

const CHARTS: readonly ChartDefinition[] = [
  modelsChart,
  promptsChart,
  accuracyChart,
  costChart,
  optionCountChart,
  thresholdChart,
  survivalChart,
  positionChart,
  calibrationChart,
  subjectsChart,
];

/** The axes whose values can be shown side by side, and the choice that does so. No model or dataset has an empty name. */
const FACET_AXES: readonly Axis[] = ["model", "dataset"];
const ALL = "";
/** With more models and datasets than this, a chart opens on one of them. */
const MAX_INITIAL_FACETS = 12;
/** Keeps a file's name within the 255 bytes that file systems allow. */
const MAX_NAME_PART = 32;

interface Selector {
  key: string;
  label: string;
  value: string;
  choices: [value: string, title: string][];
}

export interface ChartSelection {
  tabs: { id: string; tab: string }[];
  chosen: string;
  selectors: Selector[];
  figure: Figure;
  /** For a saved image, without its extension. It differs for each run, chart and selection. */
  fileName: string;
}

/** Builds the tabs and the selected chart. A selection with no data is ignored. Null if no chart has data. */
export function selectChart(record: RunRecord, wanted: Record<string, string>, curves?: Curves): ChartSelection | null {
  const all = groupResults(record);
  const offered = curves ? [...CHARTS, confidenceChart(curves)] : CHARTS;
  const charts = offered.filter((chart) => all.some((group) => chart.hasData(group, all)));
  const chart = charts.find(({ id }) => id === wanted.chart) ?? charts[0];
  if (!chart) return null;

  // Each facet asks for the chart's own selectors, and they are shown once, with every facet's choices.
  const selectors = new Map<string, Selector>();
  const choose: Choose = (key, label, choices) => {
    const merged = [...new Map([...(selectors.get(key)?.choices ?? []), ...choices])];
    if (choices.length > 1) selectors.set(key, { key, label, value: valueOf(merged, wanted[key]), choices: merged });
    return valueOf(choices, wanted[key]);
  };

  let groups = all.filter((group) => chart.hasData(group, all));
  const valuesOn = (axis: Axis): string[] => [...new Set(groups.map(({ coordinates }) => coordinates[axis]))];
  for (const axis of HEADING_AXES) {
    if (axis === chart.spans) continue;
    const choices = valuesOn(axis).map((value): [string, string] => [value, titleOf(axis, value)]);
    if (FACET_AXES.includes(axis) && choices.length > 1) {
      const fitsAll = valuesOn("model").length * valuesOn("dataset").length <= MAX_INITIAL_FACETS;
      choices.splice(fitsAll ? 0 : choices.length, 0, [ALL, "All, in panels"]);
    }
    const chosen = choose(axis, AXES[axis].title, choices);
    if (chosen !== ALL) groups = groups.filter(({ coordinates }) => coordinates[axis] === chosen);
  }

  const cells = groupBy(groups, ({ coordinates }) => JSON.stringify(FACET_AXES.map((axis) => coordinates[axis])));
  const facets = Array.from(cells.values(), (cell) => ({
    scope: scopeOf(at(cell, 0), chart.spans),
    content: chart.build(at(cell, 0), choose, all),
  }));
  const figure = combineFacets(facets, valuesOn("dataset").length, choose);
  const subjects = FACET_AXES.filter((axis) => !selectors.has(axis)).flatMap((axis) => valuesOn(axis).map(toNamePart));
  return {
    tabs: charts.map(({ id, tab }) => ({ id, tab })),
    chosen: chart.id,
    selectors: [...selectors.values()],
    figure,
    fileName: [fileStem(record), chart.id, ...subjects, ...Array.from(selectors.values(), selectionAsName)].join("-"),
  };
}

function valueOf<Value extends string>(choices: readonly [Value, string][], wanted: string | undefined): Value {
  return (choices.find(([value]) => value === wanted) ?? at(choices, 0))[0];
}

/** "shots_5", "all_models", or a name. Values that become equal when shortened are numbered. */
function selectionAsName({ key, value, choices }: Selector): string {
  if (value === ALL) return `all_${key}s`;
  const parts = uniqueNames(choices.map(([choice]) => toNamePart(choice)));
  const part = at(
    parts,
    choices.findIndex(([choice]) => choice === value),
  ).replace("#", "_");
  return FACET_AXES.some((axis) => axis === key) ? part : `${key}_${part}`;
}

function toNamePart(text: string): string {
  const words = text.match(/[\p{L}\p{N}.+-]+/gu) ?? ["unnamed"];
  return Array.from(words.join("_")).slice(0, MAX_NAME_PART).join("");
}

function titleOf(axis: Axis, value: string): string {
  if (axis === "options" && value === "+0") return "As in the set";
  return axis === "shots" && value === "options" ? "One per option" : value;
}
