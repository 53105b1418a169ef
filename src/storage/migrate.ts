import type { IDBPTransaction, StoreNames } from "idb";
import { at, groupBy } from "../core/lists.ts";
import { migrateRun } from "../results/migrations/run.ts";
import { exampleKey, listExamples, withoutExamples } from "./examples.ts";
import { runKeys, type Tables } from "./tables.ts";

/** Upgrades the runs of a version 1 database, one at a time. Their items need no change. */
export async function migrateRuns(
  transaction: IDBPTransaction<Tables, StoreNames<Tables>[], "versionchange">,
): Promise<void> {
  const [runs, asked] = [transaction.objectStore("runs"), transaction.objectStore("questions")];
  for (const record of await runs.getAll()) {
    const stored = await transaction.objectStore("items").getAll(runKeys(record.id));
    const counted = groupBy(
      stored.filter(({ position, cohort }) => position >= 0 && cohort < record.progress.cohorts),
      ({ arm }) => arm,
    );
    const { questions, arms, ...rest } = migrateRun({
      ...record,
      questions: (await asked.get(record.id)) ?? [],
      arms: record.arms.map((arm, index) => ({
        ...arm,
        items: (counted.get(index) ?? []).flatMap(({ item }) => (item.outcome === "pending" ? [] : item)),
      })),
    });
    const bare = record.arms.map((arm, index) => ({ ...arm, accuracy: at(arms, index).accuracy }));
    await runs.put(withoutExamples({ ...rest, arms: bare }), record.id);
    for (const example of listExamples(record))
      await transaction.objectStore("examples").put(example, exampleKey(record.id, example));
    await asked.put(questions, record.id);
  }
}
