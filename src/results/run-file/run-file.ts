import { RUN_FILE_VERSION } from "./constants.ts";
import type { z } from "zod";
import type { runFileSchema } from "./schema.ts";
import type { Item } from "../../core/item.ts";
import { groupBy } from "../../core/lists.ts";
import type { PendingItem } from "../../runner/item-run.ts";
import type { StoredItem } from "../run-aggregator.ts";
import type { AskedQuestion } from "../../experiment/plan.ts";
import type { RunRecord } from "../run-record.ts";

/** A whole run, as outside scripts read it. Fields may be added. Any other change takes a new version, and a migration. */
export type RunFile = Omit<RunRecord, "arms"> & Pick<z.output<typeof runFileSchema>, "version" | "questions" | "arms">;

export function toRunFile(record: RunRecord, questions: AskedQuestion[], storedItems: readonly StoredItem[]): RunFile {
  const byArm = groupBy(storedItems, ({ arm }) => arm);
  const { arms, ...rest } = record;
  delete rest.answerSets;
  return {
    version: RUN_FILE_VERSION,
    ...rest,
    questions,
    arms: arms.map((arm, index) => {
      const items: Item[] = [];
      const uncounted: (Item | PendingItem)[] = [];
      const fitting: Item[] = [];
      for (const { item, cohort, position } of byArm.get(index) ?? []) {
        if (position < 0 && item.outcome !== "pending") fitting.push(item);
        else if (cohort < record.progress.cohorts && item.outcome !== "pending") items.push(item);
        else uncounted.push(item);
      }
      return { ...arm, items, ...(fitting.length > 0 && { fitting }), ...(uncounted.length > 0 && { uncounted }) };
    }),
  };
}
