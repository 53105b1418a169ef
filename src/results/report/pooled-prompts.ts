// The results over all of an experiment's prompts: whether each method's gain holds whatever the wording.
import { counted } from "../../core/format-text.ts";
import { acrossPrompts } from "../../core/grid-axes.ts";
import { at, mean, sum } from "../../core/lists.ts";
import { stopsEarly } from "../../experiment/settings.ts";
import type { Interval } from "../../stats/intervals.ts";
import type { PooledComparison } from "../../stats/summary.ts";
import { type MethodResult, nameBaseline } from "../method-result.ts";
import type { RunRecord } from "../run-record.ts";
import { percent, points, signed, signedWithInterval, span } from "./format-numbers.ts";
import { type HeadingPart, headingParts, joinHeading } from "./heading.ts";
import type { ReportLine, ReportSection } from "./section.ts";
import { setSizeOf } from "./set-size.ts";
import { describeStops } from "./stops.ts";
import type { Table } from "./table.ts";
import { describeVerdicts } from "./verdicts.ts";

const HOW_POOLED =
  "A question counts once, with its mean over the prompts, so more prompts do not pass for more questions.";

/** One method, with its results prompt by prompt. */
interface OverPrompts {
  first: MethodResult;
  results: MethodResult[];
  estimate: ReportLine["estimate"];
  pooled: PooledComparison | undefined;
}

/** Empty unless there are several prompts. `caveats` open each section's findings. */
export function pooledSections(
  groups: readonly MethodResult[][],
  run: Pick<RunRecord, "arms" | "pooled" | "experiment" | "setSizes" | "status">,
  caveats: readonly string[],
): ReportSection[] {
  const { pooled, experiment } = run;
  if (!pooled || (experiment.prompts?.length ?? 0) < 2) return [];
  const pooledOf = new Map(pooled.map((one) => [one.arm, one]));
  return acrossPrompts(groups, ({ arm }) => arm).map((byPrompt) => {
    const methods = at(byPrompt, 0).map((first, index): OverPrompts => {
      const results = byPrompt.flatMap((group) => group[index] ?? []);
      const accuracies = results.flatMap(({ row }) => row.accuracy ?? []);
      const interval: Interval = [Math.min(...accuracies), Math.max(...accuracies)];
      const estimate = accuracies.length > 0 ? { accuracy: mean(accuracies), interval } : null;
      return { first, results, estimate, pooled: pooledOf.get(first.row.arm) };
    });
    const baseline = at(methods, 0);
    const setSize = setSizeOf(run, baseline.first.arm);
    const verdicts = methods.flatMap(({ first, results, pooled: paired }) =>
      paired
        ? {
            paired,
            subject: first.label,
            against: at(run.arms, paired.baseline).label,
            more: describeHolding(paired, results),
            setSize,
          }
        : [],
    );
    const parts = headingParts(byPrompt.flat(), experiment.repeats).map(([about, text]): HeadingPart => [
      about,
      about === "prompt" ? `over ${counted(byPrompt.length, "prompt")}` : text,
    ]);
    const columns = columnsFor(methods);
    const hasUnanswered = sum(byPrompt.flat().map(({ row }) => row.unanswered)) > 0;
    return {
      group: null,
      heading: joinHeading(parts),
      findings: [
        ...caveats,
        ...describeVerdicts(verdicts),
        ...describeSpread(baseline),
        ...(hasUnanswered ? ["Some questions went unanswered; the notes say why."] : []),
      ],
      columns: columns.map(([title]) => title),
      lines: methods.map((one) => {
        const { method, label } = one.first;
        return { method, label, estimate: one.estimate, cells: columns.map(([, cell]) => cell(one)) };
      }),
      notes: [
        ...(methods.length > 1 ? [HOW_POOLED] : []),
        ...(stopsEarly(experiment)
          ? describeStops(
              methods.map(({ first }) => first),
              experiment,
            )
          : []),
      ],
      overview: byPromptTable(byPrompt),
      details: [],
    };
  });
}

type Column = [title: string, cell: (method: OverPrompts) => string];

function columnsFor(methods: readonly OverPrompts[]): Column[] {
  const compared: Column[] = [
    [
      `vs ${nameBaseline(methods.map(({ first }) => first))}`,
      ({ pooled }) => (pooled ? signedWithInterval(pooled) : ""),
    ],
    ["Range of difference", ({ pooled }) => (pooled ? span(pooled.range, signed) : "")],
    ["Ahead with", ({ pooled, results }) => (pooled ? `${countSign(results, 1)} of ${results.length}` : "")],
  ];
  return [
    ["Mean accuracy", ({ estimate }) => percent(estimate?.accuracy)],
    ["Range", ({ estimate }) => (estimate ? span(estimate.interval, points) : "")],
    ...(methods.length > 1 ? compared : []),
  ];
}

function countSign(results: readonly MethodResult[], sign: 1 | -1): number {
  // Sums of thirds that cancel can differ from zero in their last bits.
  return results.filter(({ comparison }) => sign * (comparison?.difference ?? 0) > 1e-9).length;
}

function describeHolding({ verdict, range }: PooledComparison, results: readonly MethodResult[]): string {
  const [ahead, behind, all] = [countSign(results, 1), countSign(results, -1), results.length];
  const by = `(${span(range, signed)} points)`;
  if (verdict === "better" && ahead === all) return `The gain holds with every prompt ${by}.`;
  if (verdict === "worse" && behind === all) return `The loss holds with every prompt ${by}.`;
  if (ahead + behind === 0) return "It is level with every prompt.";
  return `It is ahead with ${ahead} of the ${all} prompts, and behind with ${behind} ${by}.`;
}

function describeSpread({ first, results, estimate }: OverPrompts): string[] {
  if (!estimate) return [];
  const [least, most] = estimate.interval;
  if (least === most) return [`${first.label} scores ${percent(least)} whichever the prompt.`];
  const scoring = (accuracy: number): string =>
    `${percent(accuracy)} with “${results.find(({ row }) => row.accuracy === accuracy)?.arm.prompt ?? ""}”`;
  return [`${first.label} itself scores from ${scoring(least)} to ${scoring(most)}.`];
}

function byPromptTable(byPrompt: readonly MethodResult[][]): Table {
  const first = at(byPrompt, 0);
  return {
    title: "Accuracy by prompt",
    ...(first.length > 1 && {
      caption: `In brackets, the points against ${nameBaseline(first)} with the same prompt.`,
    }),
    columns: ["Prompt", ...first.map(({ label }) => label)],
    rows: byPrompt.map((group) => [
      at(group, 0).arm.prompt ?? "",
      ...first.map((_, index) => {
        const { row, comparison } = group[index] ?? {};
        return percent(row?.accuracy) + (comparison ? ` (${signed(comparison.difference)})` : "");
      }),
    ]),
  };
}
