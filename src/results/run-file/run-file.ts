import type { z } from "zod";
import type { Item } from "../../core/item.ts";
import { getOrMake, groupBy } from "../../core/lists.ts";
import type { AskedQuestion } from "../../experiment/plan.ts";
import type { PendingItem } from "../../runner/item-run.ts";
import type { StoredItem } from "../run-aggregator.ts";
import type { RunRecord } from "../run-record.ts";
import { RUN_FILE_VERSION, type runFileSchema } from "./schema.ts";

/** A whole run, as outside scripts read it. Fields may be added. Any other change takes a new version, and a migration. */
export type RunFile = Omit<RunRecord, "arms"> & Pick<z.output<typeof runFileSchema>, "version" | "questions" | "arms">;

export function toRunFile(record: RunRecord, questions: AskedQuestion[], storedItems: readonly StoredItem[]): RunFile {
  const byArm = groupBy(storedItems, ({ arm }) => arm);
  const { arms, ...rest } = record;
  delete rest.answerSets;
  delete rest.extends;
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

/** Each question's position in its dataset's sample, the same however it was resized. -1 for a spare question. */
export function samplePositions({ questions }: RunFile): number[] {
  const datasets = new Map<string, Map<string, number>>();
  return questions.map(({ dataset, id, spare }) => {
    const known = getOrMake(datasets, dataset, () => new Map<string, number>());
    return spare ? -1 : getOrMake(known, id, () => known.size);
  });
}
