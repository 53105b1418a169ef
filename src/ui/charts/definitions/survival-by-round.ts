import { counted } from "../../../core/format-text.ts";
import { times } from "../../../core/lists.ts";
import { percent } from "../../../results/report/format-numbers.ts";
import type { Axis } from "../figure-types.ts";
import { type Entry, type Group } from "../result-groups.ts";
import type { ChartDefinition } from "./chart-definition.ts";
import { amount } from "./numbers-and-axes.ts";

export const survivalChart: ChartDefinition = {
  id: "rounds",
  tab: "Rounds",
  hasData: (group) => entriesWithRounds(group).length > 0,

  build(group) {
    const entries = entriesWithRounds(group);
    return {
      title: "Survival of the right answer, by round",
      caption:
        "Of the questions that had a round, the share whose right answer got through it. Small symbols rest on few questions.",
      layout: "multiples",
      panels: entries.map(({ series, row }) => {
        const rounds = row.details.survival;
        const points = rounds.map(({ round, share, chance, answers }) => ({
          x: round,
          y: share,
          weight: answers / row.items,
          tooltip: `${percent(share)} of ${counted(answers, "answer")} after round ${round}; ${percent(chance)} by chance`,
        }));
        const byChance = rounds.map(({ round, chance }) => ({ x: round, y: chance }));
        const start = { x: 0, y: 1, weight: 0, tooltip: "all are in at the start" };
        return {
          kind: "xy",
          title: series.label,
          x: roundAxis(Math.max(...rounds.map(({ round }) => round))),
          y: { label: "Still in", format: "percent", domain: [0, 1] },
          traces: [{ series, style: "line", points: [start, ...points] }],
          guides: [{ label: "Chance", style: "dotted", points: [{ x: 0, y: 1 }, ...byChance] }],
        };
      }),
      table: {
        columns: ["Method", "Round", "Answers", "Still in", "By chance"],
        rows: entries.flatMap(({ series, row }) =>
          row.details.survival.map(({ round, answers, share, chance }) => [
            series.label,
            String(round),
            amount(answers),
            percent(share),
            percent(chance),
          ]),
        ),
      },
    };
  },
};

function entriesWithRounds({ entries }: Group): Entry[] {
  return entries.filter(({ row }) => row.details.survival.length > 0);
}

function roundAxis(last: number): Axis {
  const ticks = times(last + 1, (value) => ({ value, label: String(value) }));
  return { label: "Round", format: "number", domain: [0, last], ticks };
}
