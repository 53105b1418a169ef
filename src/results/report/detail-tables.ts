// The tables that break down one group's accuracies and costs.
import { range } from "../../core/lists.ts";
import { labelAt } from "../../readings/prompts/labels.ts";
import type { Row } from "../../stats/summary.ts";
import { readFitted, type MethodResult } from "../method-result.ts";
import { classesTable, confusionsTable } from "./class-tables.ts";
import { amount, percent, perItem, points } from "./format-numbers.ts";
import type { Table } from "./table.ts";

type Methods = readonly MethodResult[];

type CostColumn = [title: string, part: keyof Row["cost"], digits: number];

const AS_ASKED: CostColumn[] = [
  ["Calls", "calls", 1],
  ["Prompt tokens", "promptTokens", 0],
  ["Generated", "generatedTokens", 0],
];
/** Unless a run is timed, its methods share work, so these columns would depend on which other methods ran. */
const WORK: CostColumn[] = [
  ["Computed", "computedTokens", 0],
  ["Seconds", "seconds", 3],
];

/** Omits empty tables. */
export function detailTables(methods: Methods, timed: boolean): Table[] {
  const others = [confusionsTable, classesTable, picks, recall, calibration, survival, curve, subjects].map((table) =>
    table(methods),
  );
  return [cost(methods, timed), ...others].filter(({ rows }) => rows.length > 0);
}

/** The main details, in one row per method. */
export function overviewTable(methods: Methods, timed: boolean): Table {
  const costs = costColumns(timed).slice(2);
  return {
    title: "Position bias, calibration and cost per question",
    columns: ["Method", "RStd", "Calibration error", ...costs.map(([title]) => title)],
    rows: methods.map(({ label, row }) => [
      label,
      points(row.details.rstd),
      points(row.details.calibration?.error),
      ...costCells(row, costs),
    ]),
  };
}

function cost(methods: Methods, timed: boolean): Table {
  const costs = costColumns(timed);
  return {
    title: "Cost per question",
    caption: timed
      ? "Each method ran by itself, with no cached answers."
      : "A call that was shared or cached counts too. A timed run also gives each method's computed tokens and seconds.",
    columns: ["Method", ...costs.map(([title]) => title)],
    rows: methods.filter(({ row }) => row.items > 0).map(({ label, row }) => [label, ...costCells(row, costs)]),
  };
}

function costColumns(timed: boolean): CostColumn[] {
  return timed ? [...AS_ASKED, ...WORK] : AS_ASKED;
}

function costCells({ cost, items }: Row, columns: readonly CostColumn[]): string[] {
  return columns.map(([, part, digits]) => perItem(cost[part] ?? 0, items, digits));
}

function labelsOf([first]: Methods, positions: readonly number[]): string[] {
  return positions.map((position) => labelAt(first?.arm ?? {}, position, (positions.at(-1) ?? 0) + 1));
}

function picks(methods: Methods): Table {
  const all = methods.flatMap(({ label, row }) => row.details.picks.map((pick) => ({ label, ...pick })));
  const positions = range(all.reduce((most, { shares }) => Math.max(most, shares.length), 0));
  return {
    title: "Position picks",
    caption: "How often each position had the highest probability, by the number of options shown.",
    columns: ["Method", "Options", "Showings", ...labelsOf(methods, positions)],
    rows: all.map(({ label, options, showings, shares }) => [
      label,
      String(options),
      amount(showings),
      ...positions.map((position) => (position < shares.length ? percent(shares[position]) : "")),
    ]),
  };
}

function recall(methods: Methods): Table {
  const marked = methods.filter(({ row }) => row.details.recall.length > 0 && !row.details.classes);
  const positions = ascending(marked.flatMap(({ row }) => row.details.recall.map(({ position }) => position)));
  return {
    title: "Recall by position",
    caption:
      "Accuracy by where the right answer stands in the question, among questions with the commonest number of " +
      "options. RStd is the standard deviation of these, in points: lower is less biased.",
    columns: ["Method", "RStd", ...labelsOf(methods, positions)],
    rows: marked.map(({ label, row: { details } }) => [
      label,
      points(details.rstd),
      ...positions.map((position) => percent(details.recall.find((entry) => entry.position === position)?.recall)),
    ]),
  };
}

function calibration(methods: Methods): Table {
  return {
    title: "Calibration",
    caption:
      "Answers in ten bins by their final probability. The error is the mean distance between a bin's probability " +
      "and its accuracy, in points, weighted by answers.",
    columns: ["Method", "Error", "Answers", "Mean probability", "Accuracy"],
    rows: methods.flatMap(({ label, row: { details } }) =>
      (details.calibration?.bins ?? []).map(({ answers, confidence, accuracy }, index) => [
        label,
        index === 0 ? points(details.calibration?.error) : "",
        amount(answers),
        percent(confidence),
        percent(accuracy),
      ]),
    ),
  };
}

function survival(methods: Methods): Table {
  return {
    title: "Survival by round",
    caption: "Among answers that had the round: how often the right option was still in after it.",
    columns: ["Method", "Round", "Answers", "Still in", "By chance"],
    rows: methods.flatMap(({ label, row }) =>
      row.details.survival.map(({ round, answers, share, chance }) => [
        label,
        String(round),
        amount(answers),
        percent(share),
        percent(chance),
      ]),
    ),
  };
}

function curve(methods: Methods): Table {
  const fits = methods.flatMap(({ label, arms }) =>
    arms.flatMap((arm) => {
      const { curve, threshold } = readFitted(arm) ?? {};
      return curve ? [{ title: arms.length > 1 ? `${label}, repeat ${arm.repeat + 1}` : label, curve, threshold }] : [];
    }),
  );
  return {
    title: "Fitted threshold",
    caption: "Accuracy at each threshold on the questions set aside for fitting, which are not scored.",
    columns: ["Threshold", ...fits.map(({ title }) => title)],
    rows: ascending(fits.flatMap((fit) => fit.curve.map(({ threshold }) => threshold))).map((threshold) => [
      threshold.toFixed(2),
      ...fits.map((fit) => {
        const accuracy = percent(fit.curve.find((point) => point.threshold === threshold)?.accuracy);
        return fit.threshold === threshold ? `(chosen) ${accuracy}` : accuracy;
      }),
    ]),
  };
}

function subjects(methods: Methods): Table {
  const bySubject = methods.map(({ row }) => new Map(row.details.subjects.map((entry) => [entry.subject, entry])));
  const names = [...new Set(bySubject.flatMap((entries) => [...entries.keys()]))].sort();
  return {
    title: "Accuracy by subject",
    columns: ["Subject", "Answers", ...methods.map(({ label }) => label)],
    // A single subject would only repeat the accuracy.
    rows: (names.length > 1 ? names : []).map((name) => [
      name,
      amount(Math.max(...bySubject.map((entries) => entries.get(name)?.answers ?? 0))),
      ...bySubject.map((entries) => percent(entries.get(name)?.accuracy)),
    ]),
  };
}

function ascending(values: readonly number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}
