import { keyAlong } from "../../../core/grid-axes.ts";
import { nameBaseline } from "../../../results/method-result.ts";
import { type Group, scoredEntries } from "../result-groups.ts";
import { type ChartDefinition, limitSeries } from "./chart-definition.ts";
import { accuracyMarks, differenceMarks, type PairedRow, pairedRowsFigure } from "./paired-rows.ts";

const POOLED = "All prompts, pooled";

export const promptsChart: ChartDefinition = {
  id: "prompts",
  tab: "Prompts",
  spans: "prompt",
  hasData(group, all) {
    const groups = group.coordinates.prompt === "" ? [] : promptGroups(group, all);
    return groups.length > 1 && groups.some((one) => scoredEntries(one).length > 0);
  },

  build(first, choose, all) {
    const methods = limitSeries(first.entries, choose);
    const rows = promptGroups(first, all).map((group): PairedRow => {
      const entries = scoredEntries(group).filter((entry) =>
        methods.some(({ series }) => series.label === entry.series.label),
      );
      const differences = entries.flatMap(({ series, comparison }) => differenceMarks(series, comparison));
      return { label: group.coordinates.prompt, accuracies: accuracyMarks(entries), differences };
    });
    const pooled = methods.flatMap((entry) => differenceMarks(entry.series, entry.pooled));
    rows.push({ label: POOLED, accuracies: null, differences: pooled });
    const compares = rows.some(({ differences }) => differences.length > 0);
    const legend = methods.map(({ series }) => series);
    return {
      title: compares ? "Does the gain hold across prompts?" : "Accuracy by prompt",
      caption: `${compares ? "A gain holds if its symbols are all right of zero. " : ""}Lines are 95% intervals.`,
      ...pairedRowsFigure("Prompt", `Points against ${nameBaseline(first.entries)}`, rows, legend),
    };
  },
};

/** The groups that differ from `own` only in their prompt, including `own`. */
function promptGroups(own: Group, all: readonly Group[]): Group[] {
  const key = keyAlong("prompt", own.coordinates);
  return all.filter(({ coordinates }) => keyAlong("prompt", coordinates) === key);
}
