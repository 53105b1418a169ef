// Results laid out as in the Exclusion of Thought paper.
import { reusesPrefixes } from "../engines/report-warnings.ts";
import { times } from "../core/lists.ts";
import type { RunRecord } from "../results/run-record.ts";
import { signed, span } from "../results/report/format-numbers.ts";
import type { Table } from "../results/report/table.ts";
import { accuracyCell, cellOf, percent, perQuestionCell, withChange } from "./table-cells.ts";
import { type Pivot, pivot, splitIntoTables } from "./pivot.ts";
import { eotTable1, eotTable2, eotTable3, eotTable5 } from "./published-figures.ts";
import type { GridResult } from "./grid-results.ts";

const BY_DATASET: Pick<Pivot, "down" | "headings" | "names"> = {
  down: ["dataset"],
  headings: ["Dataset"],
  names: ({ dataset }) => [dataset],
};

const PROMPTS: Partial<Record<string, string>> = {
  "zero-shot-cot": "Zero-shot CoT",
  "complex-cot": "Complex CoT",
  cot: "CoT",
};

export function distractorTables(results: readonly GridResult[], { optionChanges, experiment }: RunRecord): Table[] {
  const reordering = experiment.datasets.some(({ shuffle }) => shuffle === false)
    ? ' With "shuffle" false the original is in file order, so a change includes that of reordering.'
    : "";
  const isOriginal = ({ options }: GridResult): boolean => options === "+0";
  return pivot(results, {
    title: "EoT Table 1",
    caption:
      "Accuracy in percent with wrong options added or removed. In brackets is its change from the original on the " +
      `same questions, with a 95% interval that allows for the row's other changes.${reordering}`,
    ...BY_DATASET,
    across: "options",
    column: (result) => (isOriginal(result) ? "Original" : result.options),
    cell(result) {
      const { accuracy, arm } = result.row;
      const paired = optionChanges.find((one) => one.arm === arm);
      if (!paired || accuracy === null) return accuracyCell(result);
      return cellOf(result, `${percent(accuracy)} (${signed(paired.difference)}: ${span(paired.interval, signed)})`);
    },
    published: (result) => change(eotTable1(result), isOriginal(result) ? undefined : eotTable1(result, "+0")),
  });
}

export function mainTables(results: readonly GridResult[]): Table[] {
  return pivot(results, {
    title: "EoT Table 2",
    caption: "Accuracy in percent.",
    down: ["model", "method"],
    headings: ["Model", "Method"],
    names: ({ model, method }) => [model, method],
    across: "dataset",
    cell: (result) => accuracyCell(result),
    published: (result) => eotTable2(result)?.toFixed(2),
  });
}

export function reasoningTables(results: readonly GridResult[]): Table[] {
  const isStandard = ({ arm }: GridResult): boolean => arm.method === "standard";
  const baseOf = ({ arm }: GridResult): GridResult | undefined =>
    results.find((other) => isStandard(other) && other.arm.group === arm.group && other.arm.reading === arm.reading);
  return pivot(results, {
    title: "EoT Table 3",
    caption: "Accuracy in percent, and in brackets its change from Standard with the same prompt.",
    down: ["model", "method"],
    headings: ["Model", "Prompt", "Method"],
    names: ({ model, method, arm: { reading } }) => [
      model,
      PROMPTS[reading] ?? reading,
      method.replace(` (${reading})`, "").replace(`(${reading}, `, "("),
    ],
    across: "dataset",
    cell: (result) => accuracyCell(result, isStandard(result) ? undefined : baseOf(result)),
    published: (result) => change(eotTable3(result), isStandard(result) ? undefined : eotTable3(result, "standard")),
  });
}

/** Omits methods that exclude nothing. */
export function exclusionTables(results: readonly GridResult[]): Table[] {
  const excluding = results.filter(({ arm, row }) => arm.method === "eot" || row.details.survival.length > 0);
  const about = {
    title: "EoT Figure 3",
    caption:
      "Of the answers that came to each exclusion (their number is in brackets), the percentage whose right option " +
      "was still in after it. A blank is an exclusion that no question came to.",
  };
  return splitIntoTables(excluding, about, ["model", "method"], (part) => {
    const rounds = Math.max(1, ...part.map(({ row }) => row.details.survival.length));
    const rows = part.flatMap((result) => {
      const { survival } = result.row.details;
      const reached = survival.map(({ share, answers }) => `${percent(share)} (${answers})`);
      const padded = (cells: string[], rest = ""): string[] => times(rounds, (round) => cells[round] ?? rest);
      const ours = [result.model, result.method, thresholdOf(result), ...padded(reached, cellOf(result, ""))];
      const chance = ["By chance", "", "", ...padded(survival.map((round) => percent(round.chance)))];
      return survival.length > 0 ? [ours, chance] : [ours];
    });
    return { columns: ["Model", "Method", "Threshold", ...times(rounds, (round) => `Exclusion ${round + 1}`)], rows };
  });
}

export function thresholdTables(results: readonly GridResult[]): Table[] {
  const byThreshold: Omit<Pivot, "title" | "caption" | "cell"> = {
    ...BY_DATASET,
    across: "method",
    column: ({ method }) => method.replace(/^EoT \(threshold ([^,]+)\)$/, "θ = $1"),
  };
  return [
    ...pivot(results, {
      title: "EoT Figure 4",
      caption: "Accuracy in percent at each threshold θ. At 0, EoT is Standard.",
      ...byThreshold,
      cell: (result) => accuracyCell(result),
    }),
    ...pivot(results, {
      title: "Calls at each threshold",
      caption: "Calls per question, had each run alone. A lower threshold's calls are among a higher one's.",
      ...byThreshold,
      cell: (result) => perQuestionCell(result, "calls", 2),
    }),
  ];
}

export function timeTables(results: readonly GridResult[], { experiment, environment }: RunRecord): Table[] {
  const examples = reusesPrefixes(environment) ? " A batch of questions computes its examples once." : "";
  return pivot(results, {
    title: "EoT Table 5",
    caption: experiment.timed
      ? `Seconds per question, each method timed alone, without the time to fit a threshold.${examples} The paper used NVIDIA A6000 GPUs.`
      : "The run was not timed, so its methods shared their work, and have no seconds of their own.",
    ...BY_DATASET,
    across: "method",
    cell: (result) => (experiment.timed ? perQuestionCell(result, "seconds", 3) : ""),
    published: (result) => eotTable5(result)?.toFixed(2),
  });
}

function change(points: number | undefined, base: number | undefined): string | undefined {
  return points === undefined ? undefined : withChange(points, base);
}

/** Each repeat fits its own threshold. */
function thresholdOf({ arms }: GridResult): string {
  const thresholds = arms.map(({ fitted, settings }) => fitted.threshold ?? settings.threshold);
  return [...new Set(thresholds.filter((threshold) => typeof threshold === "number"))].join(", ");
}
