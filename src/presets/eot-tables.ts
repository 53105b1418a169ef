// Results laid out as in the Exclusion of Thought paper.
import { times } from "../core/lists.ts";
import { reusesPrefixes } from "../engines/report-warnings.ts";
import { signed, span } from "../results/report/format-numbers.ts";
import type { Table } from "../results/report/table.ts";
import type { RunRecord } from "../results/run-record.ts";
import { ONLY_A_PLOT } from "./find-published.ts";
import type { GridResult } from "./grid-results.ts";
import { type Pivot, pivot, splitIntoTables } from "./pivot.ts";
import { EOT_TABLE_1, EOT_TABLE_2, EOT_TABLE_3, EOT_TABLE_5 } from "./published-figures.ts";
import { accuracyCell, cellOf, percent, perQuestionCell } from "./table-cells.ts";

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
    down: { Dataset: "dataset" },
    across: "options",
    column: (result) => (isOriginal(result) ? "Original" : result.options),
    cell(result) {
      const { accuracy, arm } = result.row;
      const paired = optionChanges.find((one) => one.arm === arm);
      if (!paired || accuracy === null) return accuracyCell(result);
      return cellOf(result, `${percent(accuracy)} (${signed(paired.difference)}: ${span(paired.interval, signed)})`);
    },
    published: EOT_TABLE_1,
    publishedBase: (result) => (isOriginal(result) ? undefined : { options: "+0" }),
  });
}

export function mainTables(results: readonly GridResult[]): Table[] {
  return pivot(results, {
    title: "EoT Table 2",
    caption: "Accuracy in percent.",
    down: { Model: "model", Method: "method" },
    across: "dataset",
    published: EOT_TABLE_2,
  });
}

export function reasoningTables(results: readonly GridResult[]): Table[] {
  const isStandard = ({ arm }: GridResult): boolean => arm.method === "standard";
  const baseOf = ({ arm }: GridResult): GridResult | undefined =>
    results.find((other) => isStandard(other) && other.arm.group === arm.group && other.arm.reading === arm.reading);
  return pivot(results, {
    title: "EoT Table 3",
    caption: "Accuracy in percent, and in brackets its change from Standard with the same prompt.",
    down: { Model: "model", Method: "method" },
    names: {
      Model: ({ model }) => model,
      Prompt: ({ arm }) => PROMPTS[arm.reading] ?? arm.reading,
      Method: ({ method, arm }) => method.replace(` (${arm.reading})`, "").replace(`(${arm.reading}, `, "("),
    },
    across: "dataset",
    cell: (result) => accuracyCell(result, isStandard(result) ? undefined : baseOf(result)),
    published: EOT_TABLE_3,
    publishedBase: (result) => (isStandard(result) ? undefined : { method: "standard" }),
  });
}

/** Omits methods that exclude nothing. */
export function exclusionTables(results: readonly GridResult[]): Table[] {
  const excluding = results.filter(({ arm, row }) => arm.method === "eot" || row.details.survival.length > 0);
  const about = {
    title: "EoT Figure 3",
    caption:
      "Of the answers that came to each exclusion (their number is in brackets), the percentage whose right option " +
      `was still in after it. A blank is an exclusion that no question came to. ${ONLY_A_PLOT}`,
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
  const byThreshold: Omit<Pivot, "title" | "caption"> = {
    down: { Dataset: "dataset" },
    across: "method",
    column: ({ method }) => method.replace(/^EoT \(threshold ([^,]+)\)$/, "θ = $1"),
  };
  return [
    ...pivot(results, {
      title: "EoT Figure 4",
      caption: `Accuracy in percent at each threshold θ. At 0, EoT is Standard. ${ONLY_A_PLOT}`,
      ...byThreshold,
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
    down: { Dataset: "dataset" },
    across: "method",
    cell: (result) => (experiment.timed ? perQuestionCell(result, "seconds", 3) : ""),
    published: EOT_TABLE_5,
  });
}

/** Each repeat fits its own threshold. */
function thresholdOf({ arms }: GridResult): string {
  const thresholds = arms.map(({ fitted, settings }) => fitted.threshold ?? settings.threshold);
  return [...new Set(thresholds.filter((threshold) => typeof threshold === "number"))].join(", ");
}
