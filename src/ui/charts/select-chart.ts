import { AXES, type Axis, HEADING_AXES } from "../../core/grid-axes.ts";
import { at } from "../../core/lists.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { subjectsChart } from "./definitions/accuracy-by-subject.ts";
import { accuracyChart } from "./definitions/accuracy.ts";
import { calibrationChart } from "./definitions/calibration.ts";
import type { ChartDefinition, Choose } from "./definitions/chart-definition.ts";
import { costChart } from "./definitions/cost.ts";
import { optionCountChart } from "./definitions/option-count.ts";
import { positionChart } from "./definitions/position-bias.ts";
import { survivalChart } from "./definitions/survival-by-round.ts";
import { thresholdChart } from "./definitions/threshold.ts";
import type { Figure } from "./figure-types.ts";
import { groupResults, describeScope } from "./result-groups.ts";

const CHARTS: readonly ChartDefinition[] = [
  accuracyChart,
  costChart,
  optionCountChart,
  thresholdChart,
  survivalChart,
  positionChart,
  calibrationChart,
  subjectsChart,
];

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
}

/** Builds the tabs and the selected chart. A selection with no data is ignored. Null if no chart has data. */
export function selectChart(record: RunRecord, wanted: Record<string, string>): ChartSelection | null {
  const all = groupResults(record);
  const charts = CHARTS.filter((chart) => all.some((group) => chart.hasData(group, all)));
  const chart = charts.find(({ id }) => id === wanted.chart) ?? charts[0];
  if (!chart) return null;

  const selectors: Selector[] = [];
  const choose: Choose = (key, label, choices) => {
    const [value] = choices.find(([choice]) => choice === wanted[key]) ?? at(choices, 0);
    if (choices.length > 1) selectors.push({ key, label, value, choices });
    return value;
  };

  let groups = all.filter((group) => chart.hasData(group, all));
  for (const axis of HEADING_AXES) {
    if (axis === chart.spans) continue;
    const values = new Set(groups.map(({ coordinates }) => coordinates[axis]));
    const choices = Array.from(values, (value): [string, string] => [value, titleOf(axis, value)]);
    const chosen = choose(axis, AXES[axis].title, choices);
    groups = groups.filter(({ coordinates }) => coordinates[axis] === chosen);
  }
  const group = at(groups, 0);
  const figure = { ...chart.build(group, choose, all), scope: describeScope(group, chart.spans) };
  return { tabs: charts.map(({ id, tab }) => ({ id, tab })), chosen: chart.id, selectors, figure };
}

function titleOf(axis: Axis, value: string): string {
  if (axis === "options" && value === "+0") return "As in the set";
  return axis === "shots" && value === "options" ? "One per option" : value;
}
