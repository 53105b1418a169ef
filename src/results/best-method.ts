// Which of a run's methods to use on new rows, and why.
import { AS_GIVEN, describeAxes, differingAxes } from "../core/grid-axes.ts";
import { type MethodResult, methodResults } from "./method-result.ts";
import { percent, perItem } from "./report/format-numbers.ts";
import type { RunRecord } from "./run-record.ts";

/**
 * The most accurate first, and of two that tie, the one with fewer calls. New rows keep their own options, so results at
 * other option counts are left out if there are any without.
 */
export function rankMethods(run: RunRecord): MethodResult[] {
  const asked = methodResults(run)
    .flat()
    .filter(({ row }) => row.items > 0);
  const asGiven = asked.filter(({ arm }) => arm.options === AS_GIVEN);
  const calls = ({ row }: MethodResult): number => row.cost.calls / row.items;
  return (asGiven.length > 0 ? asGiven : asked).sort(
    (a, b) => (b.row.accuracy ?? -1) - (a.row.accuracy ?? -1) || calls(a) - calls(b),
  );
}

/** Such as "SEDE", with the model, prompt or number of examples where `all` differ in those. */
export function nameAmong({ label, arm }: MethodResult, all: readonly MethodResult[]): string {
  const others = all.filter((other) => other.arm.group !== arm.group).map((other) => other.arm);
  return [label, ...describeAxes(arm, differingAxes(arm, others))].join(", ");
}

/** What the run found of a method, and whether its lead over the baseline can be trusted. */
export function describeEvidence({ row, comparison }: MethodResult, run: RunRecord): string {
  if (row.accuracy === null) return "The run had no key, so its accuracy is unknown.";
  const figures = (of: MethodResult["row"]): string =>
    `${percent(of.accuracy)} right with ${perItem(of.cost.calls, of.items, 1)} calls a row`;
  const own = `In the run it was ${figures(row)}`;
  const baseline = methodResults(run)
    .flat()
    .find((other) => other.row.arm === comparison?.baseline);
  if (!baseline || !comparison?.verdict) return `${own}.`;
  const verdict = comparison.verdict === "same" ? "the same" : comparison.verdict;
  return `${own}, and ${baseline.label} ${figures(baseline.row)}. Its verdict against ${baseline.label}: ${verdict}.`;
}
