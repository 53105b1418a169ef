import { counted } from "../../../core/format-text.ts";
import { at, groupBy, mean } from "../../../core/lists.ts";
import { labelAt } from "../../../readings/prompts/labels.ts";
import { percent } from "../../../results/report/format-numbers.ts";
import type { Axis, XyPanel } from "../figure-types.ts";
import { type Entry, type Group } from "../result-groups.ts";
import type { ChartDefinition, Choose, FigureContent } from "./chart-definition.ts";
import { amount, shareAxis } from "./numbers-and-axes.ts";

/** One method's share at each position, and the share expected with no bias (`fair`). */
interface Profile {
  entry: Entry;
  note: string;
  /** The label of the line through the `fair` shares. */
  guide: string;
  bars: { position: number; share: number; fair: number; count: number }[];
}

type Measure = "picks" | "recall";

export const positionChart: ChartDefinition = {
  id: "position",
  tab: "Position bias",
  hasData: (group) => measuresOf(group).length > 0,

  build(group, choose) {
    return choose("bias", "Show", measuresOf(group)) === "picks" ? picksFigure(group, choose) : recallFigure(group);
  },
};

function measuresOf({ entries }: Group): [Measure, string][] {
  const measures: [Measure, string][] = [
    ["picks", "Positions picked"],
    ["recall", "Accuracy by position"],
  ];
  return measures.filter(([measure]) => entries.some(({ row }) => row.details[measure].length > 0));
}

function picksFigure(group: Group, choose: Choose): FigureContent {
  const all = group.entries.flatMap(({ row }) => row.details.picks);
  const counts = [...groupBy(all, ({ options }) => options).keys()].sort((a, b) => a - b).map(String);
  const choices = counts.map((count): [string, string] => [count, count]);
  const shown = choose(
    "shown",
    "Options shown",
    counts.length > 1 ? [["usual", "Each method's usual"], ...choices] : choices,
  );

  const profiles = group.entries.flatMap((entry) =>
    entry.row.details.picks
      .filter(({ options }) => shown === "usual" || String(options) === shown)
      .sort((a, b) => b.showings - a.showings || b.options - a.options)
      .slice(0, 1)
      .map(({ options, showings, shares, rightShares }) => ({
        entry,
        note: `${options} options, ${counted(showings, "prompt")}`,
        guide: rightShares ? "Right answer there" : "Even share",
        bars: shares.map((share, position) => ({
          position,
          share,
          fair: rightShares?.[position] ?? 1 / options,
          count: showings,
        })),
      })),
  );
  return {
    title: "Position bias: the positions picked",
    caption:
      "How often each position got the highest probability. Bars far from the line mean that the model favours a letter.",
    ...barPanels(profiles, { value: "Picked", position: "Position", count: "Prompts" }),
  };
}

function recallFigure(group: Group): FigureContent {
  const profiles = group.entries
    .filter(({ row }) => row.details.recall.length > 0)
    .map((entry) => {
      const { recall, rstd } = entry.row.details;
      const fair = mean(recall.map((bar) => bar.recall));
      return {
        entry,
        note: rstd === null ? "" : `deviation ${(100 * rstd).toFixed(1)}`,
        guide: "Mean of the bars",
        bars: recall.map(({ position, recall: share, answers: count }) => ({ position, share, fair, count })),
      };
    });
  return {
    title: "Position bias: accuracy by the right answer's position",
    caption: "With no bias the bars are level. The deviation is their standard deviation in points (RStd).",
    ...barPanels(profiles, { value: "Accuracy", position: "Right answer", count: "Answers" }),
  };
}

function labelOf(arm: Profile["entry"]["arm"], position: number, bars: Profile["bars"]): string {
  return labelAt(arm, position, at(bars, bars.length - 1).position + 1);
}

function barPanels(
  profiles: readonly Profile[],
  labels: Record<"value" | "position" | "count", string>,
): Omit<FigureContent, "title" | "caption"> {
  const panels = profiles.map(({ entry: { series, arm }, note, guide, bars }): XyPanel => {
    const x: Axis = {
      label: labels.position,
      format: "number",
      domain: [-0.5, at(bars, bars.length - 1).position + 0.5],
      ticks: bars.map(({ position }) => ({ value: position, label: labelOf(arm, position, bars) })),
    };
    // Only panels with equally many bars share a scale: a bias among 30 options would not show on the scale of 2.
    const alike = profiles.filter((other) => other.bars.length === bars.length);
    const heights = alike.flatMap((other) => other.bars.flatMap(({ share, fair }) => [share, fair]));
    const y = shareAxis([0, ...heights], labels.value);
    const points = bars.map(({ position, share, count }) => {
      const tooltip = `${percent(share)} at ${labelOf(arm, position, bars)}, of ${amount(count)} ${labels.count.toLowerCase()}`;
      return { x: position, y: share, tooltip };
    });
    const steps = bars.flatMap(({ position, fair }) => [-0.5, 0.5].map((side) => ({ x: position + side, y: fair })));
    return {
      kind: "xy",
      title: series.label,
      note,
      x,
      y,
      traces: [{ series, style: "bars", points }],
      guides: [{ label: guide, style: "dotted", points: steps }],
    };
  });
  const rows = profiles.flatMap(({ entry, bars }) =>
    bars.map(({ position, share, fair, count }) => [
      entry.series.label,
      labelOf(entry.arm, position, bars),
      amount(count),
      percent(share),
      percent(fair),
    ]),
  );
  const columns = ["Method", labels.position, labels.count, labels.value, at(profiles, 0).guide];
  return { layout: "multiples", panels, table: { columns, rows } };
}
