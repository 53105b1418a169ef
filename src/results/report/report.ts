// A run's results in words and figures, ready for the page or a terminal to lay out.
import { groupHeading } from "../../core/axes.ts";
import { at, sum } from "../../core/lists.ts";
import { counted } from "../../core/format-text.ts";
import type { ArmResult, RunRecord } from "../run-record.ts";
import type { Interval } from "../../stats/intervals.ts";
import type { Comparison, Row } from "../../stats/summary.ts";
import { detailTables, overviewTable } from "./detail-tables.ts";
import { percent, perItem, points, signed, span } from "./format-numbers.ts";
import { describeVerdicts, describeOneSided } from "./verdicts.ts";
import { type MethodResult, methodResults } from "../method-result.ts";
import { createNotes } from "./notes.ts";
import type { Table } from "./table.ts";

const UNFINISHED =
  "No verdict until the run finishes. Questions count in batches, once every method has answered them.";

export interface ReportLine {
  method: string;
  label: string;
  /** For drawing; null where there is no accuracy. */
  estimate: { accuracy: number; interval: Interval } | null;
  /** One per column. */
  cells: string[];
}

/** One group of arms: the methods that are compared with each other. */
export interface ReportSection {
  heading: string;
  /** The verdicts, or why there are none. */
  findings: string[];
  columns: string[];
  lines: ReportLine[];
  /** Sentences shown below the table: chance, what was fitted, second marks and tied votes. */
  notes: string[];
  /** RStd, calibration error and the rest of the cost, one row per method. */
  overview: Table;
  /** Cost, position picks, recall, calibration, survival, the fitted curve and subjects, where there are any. */
  details: Table[];
}

type Reported = Pick<RunRecord, "arms" | "rows" | "comparisons" | "oneSided" | "experiment" | "status">;

export function createReport({ arms, rows, comparisons, oneSided, experiment, status }: Reported): ReportSection[] {
  return methodResults({ arms, rows }).map((methods) => {
    const group = methods.map(({ row }) => row);
    const baseline = at(arms, at(group, 0).arm);
    const comparisonOf = (row: Row): Comparison | undefined => comparisons.find(({ arm }) => arm === row.arm);
    const columns = columnsFor(methods, comparisonOf);
    const named = methods.flatMap(({ label, row }) => {
      const paired = comparisonOf(row);
      return paired ? [{ paired, subject: label, against: baseline.label }] : [];
    });
    return {
      heading: sectionHeading(baseline, Math.max(...group.map(({ items }) => items)), experiment.repeats),
      findings: [
        ...(status === "finished" ? [] : [UNFINISHED]),
        ...describeVerdicts(named),
        ...oneSided
          .filter((counts) => counts.baseline === at(group, 0).arm)
          .flatMap((counts) => describeOneSided(counts, at(arms, counts.arm).label, baseline.label)),
        ...(group.some(({ unanswered }) => unanswered > 0)
          ? ["Some questions went unanswered; the notes say why."]
          : []),
      ],
      columns: columns.map(([title]) => title),
      lines: group.map((row) => ({
        method: at(arms, row.arm).method,
        label: at(arms, row.arm).label,
        estimate: row.accuracy !== null && row.interval ? { accuracy: row.accuracy, interval: row.interval } : null,
        cells: columns.map(([, cell]) => cell(row)),
      })),
      notes: createNotes(methods),
      overview: overviewTable(methods, experiment.timed),
      details: detailTables(methods, experiment.timed),
    };
  });
}

export function costLine({ cost }: RunRecord): string {
  return (
    "Calls and tokens are per question. " +
    `In all: ${counted(cost.calls, "call")} with ${counted(cost.promptTokens, "prompt token")}, ` +
    `${cost.computedTokens.toLocaleString("en-US")} of them computed, in ${cost.seconds.toFixed(1)} s.`
  );
}

type Column = [title: string, cell: (row: Row) => string];

function columnsFor(methods: readonly MethodResult[], comparisonOf: (row: Row) => Comparison | undefined): Column[] {
  const [group, baseline] = [methods.map(({ row }) => row), at(methods, 0).label];
  const unreadable = new Map(
    methods.map(({ row, arms }) => [row, sum(arms.map(({ outcomes }) => outcomes.unparsed ?? 0))]),
  );
  const compared =
    (describe: (comparison: Comparison) => string): Column[1] =>
    (row) => {
      const comparison = comparisonOf(row);
      return comparison ? describe(comparison) : "";
    };

  const columns: (Column | false)[] = [
    ["Accuracy", ({ accuracy }) => percent(accuracy)],
    ["95% interval", ({ interval }) => (interval ? span(interval, points) : "")],
    group.some(({ range }) => range) && ["Over repeats", ({ range }) => (range ? span(range, points) : "")],
    group.some(({ unanswered }) => unanswered > 0) && ["Unanswered", ({ unanswered }) => String(unanswered)],
    group.some((row) => unreadable.get(row)) && [
      "Unreadable",
      (row) => percent((unreadable.get(row) ?? 0) / (row.items || 1)),
    ],
    group.length > 1 && [
      `vs ${baseline}`,
      compared(({ difference, interval }) => `${signed(difference)} (${span(interval, signed)})`),
    ],
    group.length > 1 && ["Fixed / broken", compared(({ fixed, broken }) => `${fixed} / ${broken}`)],
    ["Calls", (row) => perItem(row.cost.calls, row.items, 1)],
    ["Tokens", (row) => perItem(row.cost.promptTokens, row.items, 0)],
  ];
  return columns.filter((column) => column !== false);
}

function sectionHeading(arm: ArmResult, items: number, repeats: number): string {
  const asked = Math.ceil(items / repeats);
  return groupHeading(arm, `${asked < arm.size ? `${asked} of ` : ""}${counted(arm.size, "question")}`, repeats);
}
