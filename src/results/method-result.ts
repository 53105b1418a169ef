import type { z } from "zod";
import { at, groupBy } from "../core/lists.ts";
import type { Comparison, Row, Summary } from "../stats/summary.ts";
import { fittedSchema } from "./run-file/schema.ts";
import type { ArmResult } from "./run-record.ts";

/** One method in one group: its row, and the arms that are its repeats. */
export interface MethodResult<Arm = ArmResult> {
  method: string;
  label: string;
  row: Row;
  /** Against its baseline. */
  comparison: Comparison | undefined;
  arms: Arm[];
  /** The first repeat. */
  arm: Arm;
}

/** By group, with the baseline first. */
export function methodResults<Arm extends Pick<ArmResult, "method" | "label" | "group">>(
  run: Pick<Summary, "rows" | "comparisons"> & { arms: readonly Arm[] },
): MethodResult<Arm>[][] {
  const keyOf = ({ group, label }: Arm): string => `${group} ${label}`;
  const repeats = groupBy(run.arms, keyOf);
  const comparisons = groupBy(run.comparisons, ({ arm }) => arm);
  const results = run.rows.map((row) => {
    const arm = at(run.arms, row.arm);
    const comparison = comparisons.get(row.arm)?.[0];
    return { method: arm.method, label: arm.label, row, comparison, arms: repeats.get(keyOf(arm)) ?? [], arm };
  });
  return [...groupBy(results, ({ arm }) => arm.group).values()];
}

/** What a group's differences are from, for a heading. With `baseline: "same-reading"` a group can have several baselines. */
export function nameBaseline(methods: readonly Pick<MethodResult, "arm" | "row" | "comparison">[]): string {
  const baselines = methods.filter(({ row }) => methods.some(({ comparison }) => comparison?.baseline === row.arm));
  return baselines.length > 1 ? "its reading's baseline" : (baselines[0] ?? at(methods, 0)).arm.label;
}

export function readFitted({ fitted }: ArmResult): z.output<typeof fittedSchema> | undefined {
  return "questions" in fitted ? fittedSchema.safeParse(fitted).data : undefined;
}
