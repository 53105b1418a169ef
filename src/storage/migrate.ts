import type { IDBPTransaction, StoreNames } from "idb";
import { at, groupBy } from "../core/lists.ts";
import type { AskedQuestion } from "../experiment/plan.ts";
import { migrateRun } from "../results/migrations/run.ts";
import type { StoredItem } from "../results/run-aggregator.ts";
import type { RunRecord } from "../results/run-record.ts";
import { exampleKey, type ExampleKey, listExamples, type StoredExample, withoutExamples } from "./examples.ts";
import { runKeys, type Tables } from "./tables.ts";

type Upgrade = IDBPTransaction<Tables, StoreNames<Tables>[], "versionchange">;

/** Upgrades the runs of a version 1 database, one at a time. Their items need no change. */
export async function migrateRuns(transaction: Upgrade): Promise<void> {
  const [runs, asked] = [transaction.objectStore("runs"), transaction.objectStore("questions")];
  for (const id of await runs.getAllKeys()) {
    const items = await transaction.objectStore("items").getAll(runKeys(id));
    const migrated = migrateStoredRun(
      (await runs.get(id)) as RunRecord,
      (await asked.get(id)) as AskedQuestion[],
      items,
    );
    if (!migrated) continue;
    await runs.put(migrated.record, id);
    for (const [key, example] of migrated.examples) await transaction.objectStore("examples").put(example, key);
    await asked.put(migrated.questions, id);
  }
}

/** Null for a damaged run. It stays as it is, to be listed as damaged, and does not keep the database from opening. */
function migrateStoredRun(
  record: RunRecord,
  asked: AskedQuestion[],
  stored: StoredItem[],
): { record: RunRecord; questions: AskedQuestion[]; examples: [ExampleKey, StoredExample][] } | null {
  try {
    const counted = groupBy(
      stored.filter(({ position, cohort }) => position >= 0 && cohort < record.progress.cohorts),
      ({ arm }) => arm,
    );
    const { questions, arms, ...rest } = migrateRun({
      ...record,
      questions: asked,
      arms: record.arms.map((arm, index) => ({
        ...arm,
        items: (counted.get(index) ?? []).flatMap(({ item }) => (item.outcome === "pending" ? [] : item)),
      })),
    });
    const bare = record.arms.map((arm, index) => ({ ...arm, accuracy: at(arms, index).accuracy }));
    return {
      record: withoutExamples({ ...rest, arms: bare }),
      questions,
      examples: listExamples(record).map((example) => [exampleKey(record.id, example), example]),
    };
  } catch {
    return null;
  }
}
