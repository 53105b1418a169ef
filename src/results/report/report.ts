// A run's results in words and figures, ready for the page or a terminal to lay out.
import { counted } from "../../core/format-text.ts";
import { at, sum } from "../../core/lists.ts";
import { stopsEarly } from "../../experiment/settings.ts";
import type { Summary } from "../../stats/summary.ts";
import { type MethodResult, methodResults, nameBaseline } from "../method-result.ts";
import { withModelLabels } from "../model-labels.ts";
import type { RunRecord } from "../run-record.ts";
import { detailTables, overviewTable } from "./detail-tables.ts";
import { amount, percent, perItem, points, signedWithInterval, span } from "./format-numbers.ts";
import { headingParts, joinHeading } from "./heading.ts";
import { createNotes } from "./notes.ts";
import { pooledSections } from "./pooled-prompts.ts";
import type { ReportSection } from "./section.ts";
import { setSizeOf } from "./set-size.ts";
import { describeStops } from "./stops.ts";
import { describeVerdicts, describeOneSided } from "./verdicts.ts";

const UNFINISHED =
  "No verdict until the run finishes. Questions count in batches, once every method has answered them.";

const SO_FAR = "The run has not finished. Its verdicts are valid for the questions so far.";

export type Reported = Pick<RunRecord, "arms" | "experiment" | "status" | "setSizes"> & Omit<Summary, "optionChanges">;

/** With several prompts, the sections that pool them come first. */
export function createReport(given: Reported): ReportSection[] {
  const run = withModelLabels(given);
  const { arms, oneSided, experiment, status } = run;
  const groups = methodResults(run);
  const unfinished = status === "finished" ? [] : [stopsEarly(experiment) ? SO_FAR : UNFINISHED];
  const sections = groups.map((methods, group) => {
    const labelOf = (arm: number): string => at(arms, arm).label;
    const columns = columnsFor(methods, stopsEarly(experiment));
    const named = methods.flatMap(({ label, arm, comparison }) =>
      comparison
        ? [{ paired: comparison, subject: label, against: labelOf(comparison.baseline), setSize: setSizeOf(run, arm) }]
        : [],
    );
    return {
      group,
      heading: joinHeading(headingParts(methods, experiment.repeats)),
      findings: [
        ...unfinished,
        ...describeVerdicts(named),
        ...oneSided
          .filter((counts) => at(arms, counts.arm).group === at(methods, 0).arm.group)
          .flatMap((counts) => describeOneSided(counts, labelOf(counts.arm), labelOf(counts.baseline))),
        ...(methods.some(hasUnanswered) ? ["Some questions went unanswered; the notes say why."] : []),
      ],
      columns: columns.map(([title]) => title),
      lines: methods.map((result) => {
        const { accuracy, interval } = result.row;
        const estimate = accuracy !== null && interval ? { accuracy, interval } : null;
        return { method: result.method, label: result.label, estimate, cells: columns.map(([, cell]) => cell(result)) };
      }),
      notes: [...(stopsEarly(experiment) ? describeStops(methods, experiment) : []), ...createNotes(methods)],
      overview: overviewTable(methods, experiment.timed),
      details: detailTables(methods, experiment.timed),
    };
  });
  return [...pooledSections(groups, run, unfinished), ...sections];
}

export function costLine({ cost }: RunRecord): string {
  return (
    "Calls and tokens are per question. " +
    `In all: ${counted(cost.calls, "call")} with ${counted(cost.promptTokens, "prompt token")}, ` +
    `${cost.computedTokens.toLocaleString("en-US")} of them computed, in ${cost.seconds.toFixed(1)} s.`
  );
}

type Column = [title: string, cell: (result: MethodResult) => string];

function columnsFor(methods: readonly MethodResult[], withCounts: boolean): Column[] {
  const unreadable = ({ row, arms }: MethodResult): number =>
    sum(arms.map(({ outcomes }) => outcomes.unparsed ?? 0)) / (row.items || 1);
  const compares = methods.length > 1;
  const columns: (Column | false)[] = [
    new Set(methods.map(({ arm }) => arm.shots)).size > 1 && ["Examples", ({ arm }) => String(arm.shots)],
    withCounts && ["Questions", ({ row }) => amount(row.questions)],
    ["Accuracy", ({ row }) => percent(row.accuracy)],
    ["95% interval", ({ row }) => (row.interval ? span(row.interval, points) : "")],
    methods.some(({ row }) => row.range) && ["Over repeats", ({ row }) => (row.range ? span(row.range, points) : "")],
    methods.some(({ row }) => row.details.macroF1 !== undefined) && [
      "Macro-F1",
      ({ row }) => percent(row.details.macroF1),
    ],
    methods.some(hasUnanswered) && ["Unanswered", ({ row }) => String(row.unanswered)],
    methods.some(unreadable) && ["Unreadable", (result) => percent(unreadable(result))],
    compares && [`vs ${nameBaseline(methods)}`, ({ comparison }) => (comparison ? signedWithInterval(comparison) : "")],
    compares && [
      "Fixed / broken",
      ({ comparison }) => (comparison ? `${comparison.fixed} / ${comparison.broken}` : ""),
    ],
    ["Calls", ({ row }) => perItem(row.cost.calls, row.items, 1)],
    ["Tokens", ({ row }) => perItem(row.cost.promptTokens, row.items, 0)],
  ];
  return columns.filter((column) => column !== false);
}

function hasUnanswered({ row }: MethodResult): boolean {
  return row.unanswered > 0;
}
