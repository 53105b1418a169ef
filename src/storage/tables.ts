import type { DBSchema } from "idb";
import type { Question } from "../core/question.ts";
import type { DatasetSummary } from "../datasets/sources/open-dataset.ts";
import type { AskedQuestion } from "../experiment/plan.ts";
import type { StoredItem } from "../results/run-aggregator.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { ExampleKey, StoredExample } from "./examples.ts";

/** A hash of the model's identity and the request, with a run's id if the answer is private to that run. */
export type AnswerKey = string | [run: string, hash: string];
export type WaveKey = [run: string, wave: number, model: string];
export type NameKey = [run: string, "name"];

export interface Tables extends DBSchema {
  /** By pin. */
  datasets: { key: string; value: { questions: Question[] } };
  /** Stored separately from the questions, so that listing datasets is quick. */
  summaries: { key: [source: string, pin: string]; value: DatasetSummary };
  /** Also, for each wave of an unfinished run, the shared answers that it needs. */
  answers: { key: AnswerKey | WaveKey; value: { reply: object; storedAt: number } | { needs: readonly string[] } };
  /** Tokens per second, by model and GPU. */
  speeds: { key: string; value: number };
  /** Records without their examples. */
  runs: { key: string; value: RunRecord };
  /** By run. Also the name that the user has given a run, since a table of its own would take a new version. */
  questions: { key: string | NameKey; value: AskedQuestion[] | string };
  examples: { key: ExampleKey; value: StoredExample };
  items: { key: [run: string, arm: number, position: number]; value: StoredItem };
}

/** Every key that starts with a run's id. An array sorts after any number or string. */
export function runKeys(run: string): IDBKeyRange {
  return IDBKeyRange.bound([run], [run, []]);
}
