import { groupsOf } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import type { DatasetReference } from "../datasets/parsed-dataset.ts";
import type { DatasetSummary, OpenedDataset } from "../datasets/sources/open-dataset.ts";
import type { AskedQuestion } from "../experiment/plan.ts";
import type { StoredItem } from "../results/run-aggregator.ts";
import type { RunRecord } from "../results/run-record.ts";
import { AnswerStore } from "./answer-store.ts";
import { awaitWrites, type Database, openDatabase } from "./database.ts";
import { exampleKey, type Examples, listExamples, toExamples, withoutExamples } from "./examples.ts";
import { runKeys } from "./tables.ts";

/** How many items to read at once. An item can have a thousand steps. */
const BATCH = 1000;

interface StoredRun {
  record: RunRecord;
  questions: AskedQuestion[];
  /** By arm, then by position. */
  items: StoredItem[];
}

/** Everything that Winnow stores in the browser, except models. */
export class Store {
  readonly answers: AnswerStore;
  readonly #db: Database;
  /** Examples that `updateRun` need not write again. */
  readonly #storedExamples = new WeakSet<object>();

  static async open(name?: string): Promise<Store> {
    return new Store(await openDatabase(name));
  }

  private constructor(db: Database) {
    this.#db = db;
    this.answers = new AnswerStore(db);
  }

  async putDataset({ summary, questions }: OpenedDataset): Promise<void> {
    const { source, pin } = summary.reference;
    const transaction = this.#db().transaction(["datasets", "summaries"], "readwrite");
    await awaitWrites(transaction, [
      transaction.objectStore("datasets").put({ questions }, pin),
      transaction.objectStore("summaries").put(summary, [source, pin]),
    ]);
  }

  async getQuestions(pin: string): Promise<Question[] | undefined> {
    return (await this.#db().get("datasets", pin))?.questions;
  }

  listDatasets(): Promise<DatasetSummary[]> {
    return this.#db().getAll("summaries");
  }

  /** Returns false, and keeps the dataset, if a stored run uses it: resuming or extending the run would need it. */
  async deleteDataset({ source, pin }: DatasetReference & { pin: string }): Promise<boolean> {
    const transaction = this.#db().transaction(["datasets", "summaries", "runs"], "readwrite");
    const specs = (await transaction.objectStore("runs").getAll()).flatMap(({ experiment }) => experiment.datasets);
    const unused = !specs.some((spec) => spec.pin === pin || spec.demos?.pin === pin);
    if (unused) {
      await transaction.objectStore("summaries").delete([source, pin]);
      const others = await transaction.objectStore("summaries").getAllKeys();
      if (!others.some(([, other]) => other === pin)) await transaction.objectStore("datasets").delete(pin);
    }
    await transaction.done;
    return unused;
  }

  getSpeed(key: string): Promise<number | undefined> {
    return this.#db().get("speeds", key);
  }

  async putSpeed(key: string, tokensPerSecond: number): Promise<void> {
    await this.#db().put("speeds", tokensPerSecond, key);
  }

  async createRun(record: RunRecord, questions: AskedQuestion[], items: readonly StoredItem[] = []): Promise<void> {
    const transaction = this.#db().transaction(["runs", "questions", "items", "examples"], "readwrite");
    await awaitWrites(transaction, [
      ...listExamples(record).map((example) =>
        transaction.objectStore("examples").put(example, exampleKey(record.id, example)),
      ),
      ...items.map((item) => transaction.objectStore("items").put(item, [record.id, item.arm, item.position])),
      transaction.objectStore("runs").put(withoutExamples(record), record.id),
      transaction.objectStore("questions").put(questions, record.id),
    ]);
  }

  /** In one transaction, so that a stored record's figures are always those of its stored items. */
  async updateRun(record: RunRecord, items: readonly StoredItem[]): Promise<void> {
    const transaction = this.#db().transaction(["runs", "items", "answers", "examples"], "readwrite");
    const examples = listExamples(record).filter((example) => !this.#storedExamples.has(example));
    await awaitWrites(transaction, [
      ...examples.map((example) => transaction.objectStore("examples").put(example, exampleKey(record.id, example))),
      // A finished run no longer needs the answers that it kept for resuming.
      ...(record.status === "finished" ? [transaction.objectStore("answers").delete(runKeys(record.id))] : []),
      transaction.objectStore("runs").put(withoutExamples(record), record.id),
      ...items.map((item) => transaction.objectStore("items").put(item, [record.id, item.arm, item.position])),
    ]);
    for (const example of examples) this.#storedExamples.add(example);
  }

  async deleteRun(id: string): Promise<void> {
    const transaction = this.#db().transaction(["runs", "questions", "items", "answers", "examples"], "readwrite");
    await awaitWrites(transaction, [
      transaction.objectStore("runs").delete(id),
      transaction.objectStore("answers").delete(runKeys(id)),
      transaction.objectStore("questions").delete(id),
      transaction.objectStore("items").delete(runKeys(id)),
      transaction.objectStore("examples").delete(runKeys(id)),
    ]);
  }

  /** The record's lists of examples are empty: use `getExamples`. */
  getRecord(id: string): Promise<RunRecord | undefined> {
    return this.#db().get("runs", id);
  }

  /** Newest first. */
  async listRuns(): Promise<RunRecord[]> {
    return (await this.#db().getAll("runs")).sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }

  async getExamples(run: string): Promise<Examples> {
    return toExamples(await this.#db().getAll("examples", runKeys(run)));
  }

  async getAskedQuestions(run: string): Promise<AskedQuestion[]> {
    return (await this.#db().get("questions", run)) ?? [];
  }

  getItem(run: string, arm: number, position: number): Promise<StoredItem | undefined> {
    return this.#db().get("items", [run, arm, position]);
  }

  /** An arm's items by position, except those used for fitting and those at `known` positions. */
  async *scoredItems(run: string, arm: number, known: ReadonlySet<number>): AsyncGenerator<StoredItem> {
    const keys = await this.#db().getAllKeys("items", IDBKeyRange.bound([run, arm, 0], [run, arm, []]));
    const wanted = keys.filter(([, , position]) => !known.has(position));
    for (const batch of groupsOf(wanted, BATCH)) {
      const { store } = this.#db().transaction("items");
      // One range read is far quicker than a read for each key, but cannot skip keys.
      if (known.size === 0) yield* await store.getAll(IDBKeyRange.bound(batch[0], batch.at(-1)));
      else yield* (await Promise.all(batch.map((key) => store.get(key)))).filter((item) => item !== undefined);
    }
  }

  async getRun(id: string): Promise<StoredRun | undefined> {
    const transaction = this.#db().transaction(["runs", "questions", "items", "examples"]);
    const [record, questions = [], items, examples] = await Promise.all([
      transaction.objectStore("runs").get(id),
      transaction.objectStore("questions").get(id),
      transaction.objectStore("items").getAll(runKeys(id)),
      transaction.objectStore("examples").getAll(runKeys(id)),
    ]);
    return record && { record: { ...record, ...toExamples(examples) }, questions, items };
  }
}
