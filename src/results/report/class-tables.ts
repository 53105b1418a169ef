// The tables and the baseline of a classification set.
import { sum } from "../../core/lists.ts";
import { leftToRight } from "../../core/text-direction.ts";
import type { Row } from "../../stats/summary.ts";
import type { MethodResult } from "../method-result.ts";
import { amount, percent } from "./format-numbers.ts";
import type { Table } from "./table.ts";

/** Pairs for each method in the sentences under the main table. */
const NAMED_PAIRS = 3;

/** The accuracy of always picking the commonest class. Null for any other kind of set. */
export function commonestClassScore({ classes = [] }: Row["details"]): number | null {
  const sizes = classes.map(({ answers }) => answers);
  return sizes.length > 0 ? sizes.reduce((a, b) => Math.max(a, b)) / sum(sizes) : null;
}

export function describeConfusions({ label, row }: MethodResult): string[] {
  const pairs = (row.details.confusions ?? []).slice(0, NAMED_PAIRS);
  const told = pairs.map(({ gold, answer, count }) => `${gold} for ${answer} (${amount(count)})`);
  return told.length > 0 ? [leftToRight(`${label} most often took ${told.join(", ")}.`)] : [];
}

export function confusionsTable(methods: readonly MethodResult[]): Table {
  return {
    title: "Most confused pairs",
    columns: ["Method", "Right class", "Answered", "Times"],
    rows: methods.flatMap(({ label, row }) =>
      (row.details.confusions ?? []).map(({ gold, answer, count }) => [label, gold, answer, amount(count)]),
    ),
  };
}

export function classesTable(methods: readonly MethodResult[]): Table {
  const byName = methods.map(({ row }) => new Map(row.details.classes?.map((scores) => [scores.name, scores])));
  const names = [...new Set(byName.flatMap((scores) => [...scores.keys()]))].sort();
  return {
    title: "F1 by class",
    caption: "Macro-F1 is the mean of these, over the classes that were right or answered at least once.",
    columns: ["Class", "Answers", ...methods.map(({ label }) => label)],
    rows: names.map((name) => [
      name,
      amount(Math.max(...byName.map((scores) => scores.get(name)?.answers ?? 0))),
      ...byName.map((scores) => percent(scores.get(name)?.f1)),
    ]),
  };
}
