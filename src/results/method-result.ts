import type { z } from "zod";
import { fittedSchema } from "./run-file/fitted-schema.ts";
import { at, groupBy } from "../core/lists.ts";
import type { ArmResult } from "./run-record.ts";
import type { Row } from "../stats/summary.ts";

/** One method in one group: its row, and the arms that are its repeats. */
export interface MethodResult<Arm extends ArmResult = ArmResult> {
  method: string;
  label: string;
  row: Row;
  arms: Arm[];
}

/** By group, with the baseline first. */
export function methodResults<Arm extends ArmResult>(run: { arms: Arm[]; rows: Row[] }): MethodResult<Arm>[][] {
  const keyOf = ({ group, label }: Arm): string => `${group} ${label}`;
  const repeats = groupBy(run.arms, keyOf);
  return Array.from(groupBy(run.rows, ({ arm }) => at(run.arms, arm).group).values(), (rows) =>
    rows.map((row) => {
      const first = at(run.arms, row.arm);
      return { method: first.method, label: first.label, row, arms: repeats.get(keyOf(first)) ?? [] };
    }),
  );
}

export function readFitted({ fitted }: ArmResult): z.output<typeof fittedSchema> | undefined {
  return "questions" in fitted ? fittedSchema.safeParse(fitted).data : undefined;
}
