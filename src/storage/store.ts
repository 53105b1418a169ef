import { InputError } from "../core/errors.ts";
import { groupsOf } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import type { DatasetSummary, OpenedDataset } from "../datasets/sources/open-dataset.ts";
import type { AskedQuestion } from "../experiment/plan.ts";
import { StorageClearedError } from "../io/out-of-space.ts";
import type { StoredItem } from "../results/run-aggregator.ts";
import type { RunRecord } from "../results/run-record.ts";
import { AnswerStore } from "./answer-store.ts";
import { fieldsOf, isComplete, isExampleList, isItem, isQuestionList, isSummary, matchesPin } from "./checks.ts";
import { createDatabase, type Database, ifUnreadable, write } from "./database.ts";
import { exampleKey, type Examples, listExamples, toExamples, withoutExamples } from "./examples.ts";
import { type NameKey, runKeys } from "./tables.ts";

/** How many items to read at once. An item can have a thousand steps. */
const BATCH = 1000;

export class DamagedRunError extends InputError {
  constructor() {
    super(
      "What this browser has stored of that run is damaged. In the Runs tab you can export what is left, or delete it.",
    );
  }
}

interface StoredRun {
  record: RunRecord;
  questions: AskedQuestion[];
  /** By arm, then by position. */
  items: StoredItem[];
}

type DatasetKey = [source: string, pin: string];

/**
 * Everything that Winnow stores in the browser, except models. Values are checked as they are read. Lists leave out what
 * is damaged, and reading a part of a damaged run throws a `DamagedRunError`.
 */
export class Store {
  readonly answers: AnswerStore;
  readonly #db: Database;
  /** Examples that `updateRun` need not write again. */
  readonly #storedExamples = new WeakSet<object>();

  /** Connects at once. A store made with `new` connects when it is first used. */
  static async open(name?: string): Promise<Store> {
    const store = new Store(name);
    await store.#db(() => Promise.resolve());
    return store;
  }

  constructor(name?: string) {
    this.#db = createDatabase(name);
    this.answers = new AnswerStore(this.#db);
  }

  putDataset({ summary, questions }: OpenedDataset): Promise<void> {
    const { source, pin } = summary.reference;
    return write(this.#db, ["datasets", "summaries"], (transaction) => [
      transaction.objectStore("datasets").put({ questions }, pin),
      transaction.objectStore("summaries").put(summary, [source, pin]),
    ]);
  }

  /** Undefined if the questions are missing or damaged. */
  async getQuestions(pin: string): Promise<Question[] | undefined> {
    const { questions } = fieldsOf(await this.#db((db) => db.get("datasets", pin)).catch(ifUnreadable));
    return (await matchesPin(questions, pin)) ? (questions as Question[]) : undefined;
  }

  /** Damaged datasets too. */
  datasetKeys(): Promise<DatasetKey[]> {
    return this.#db((db) => db.getAllKeys("summaries"));
  }

  async listDatasets(): Promise<DatasetSummary[]> {
    const summaries = (await this.datasetKeys()).map(async (key) => {
      const summary = await this.#db((db) => db.get("summaries", key)).catch(ifUnreadable);
      return isSummary(summary, key) ? summary : [];
    });
    return (await Promise.all(summaries)).flat();
  }

  deleteDataset([source, pin]: DatasetKey): Promise<void> {
    return write(this.#db, ["datasets", "summaries"], (transaction) => {
      const summaries = transaction.objectStore("summaries");
      // Two sources may have the same questions.
      const deleteIfUnused = async (): Promise<void> => {
        if ((await summaries.getAllKeys()).every(([, other]) => other !== pin))
          await transaction.objectStore("datasets").delete(pin);
      };
      return [summaries.delete([source, pin]), deleteIfUnused()];
    });
  }

  async getSpeed(key: string): Promise<number | undefined> {
    const speed = await this.#db((db) => db.get("speeds", key));
    return typeof speed === "number" && speed > 0 ? speed : undefined;
  }

  speedKeys(): Promise<string[]> {
    return this.#db((db) => db.getAllKeys("speeds"));
  }

  putSpeed(key: string, tokensPerSecond: number): Promise<void> {
    return write(this.#db, ["speeds"], (transaction) => [transaction.objectStore("speeds").put(tokensPerSecond, key)]);
  }

  createRun(record: RunRecord, questions: AskedQuestion[], items: readonly StoredItem[] = []): Promise<void> {
    return write(this.#db, ["runs", "questions", "items", "examples"], (transaction) => [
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
    const examples = listExamples(record).filter((example) => !this.#storedExamples.has(example));
    const found = { isGone: false };
    await write(this.#db, ["runs", "items", "answers", "examples"], (transaction) => [
      // Without the run's questions and earlier items, this would store a damaged run.
      transaction
        .objectStore("runs")
        .getKey(record.id)
        .then((key) => (found.isGone = key === undefined) && transaction.abort()),
      ...examples.map((example) => transaction.objectStore("examples").put(example, exampleKey(record.id, example))),
      // A finished run no longer needs the answers that it kept for resuming.
      ...(record.status === "finished" ? [transaction.objectStore("answers").delete(runKeys(record.id))] : []),
      transaction.objectStore("runs").put(withoutExamples(record), record.id),
      ...items.map((item) => transaction.objectStore("items").put(item, [record.id, item.arm, item.position])),
    ]).catch((error: unknown) => {
      throw found.isGone ? new StorageClearedError() : error;
    });
    for (const example of examples) this.#storedExamples.add(example);
  }

  deleteRun(id: string, { keepName = false } = {}): Promise<void> {
    return write(this.#db, ["runs", "questions", "items", "answers", "examples"], (transaction) => [
      transaction.objectStore("runs").delete(id),
      transaction.objectStore("answers").delete(runKeys(id)),
      transaction.objectStore("questions").delete(id),
      ...(keepName ? [] : [transaction.objectStore("questions").delete([id, "name"])]),
      transaction.objectStore("items").delete(runKeys(id)),
      transaction.objectStore("examples").delete(runKeys(id)),
    ]);
  }

  /** Apart from the record, which a run under way keeps rewriting. An empty name is deleted. */
  putName(run: string, name: string): Promise<void> {
    return write(this.#db, ["questions"], (transaction) => {
      const table = transaction.objectStore("questions");
      return [name ? table.put(name, [run, "name"]) : table.delete([run, "name"])];
    });
  }

  /** By run. */
  async listNames(): Promise<Map<string, string>> {
    const [keys, names] = await this.#db((db) => {
      const [{ store }, range] = [db.transaction("questions"), IDBKeyRange.lowerBound([])];
      return Promise.all([store.getAllKeys(range) as Promise<NameKey[]>, store.getAll(range)]);
    });
    return new Map(keys.flatMap(([run], index) => (typeof names[index] === "string" ? [[run, names[index]]] : [])));
  }

  /** Damaged runs too. */
  runIds(): Promise<string[]> {
    return this.#db((db) => db.getAllKeys("runs"));
  }

  /** Undefined if the record is missing or damaged. Its lists of examples are empty: use `getExamples`. */
  async getRecord(id: string): Promise<RunRecord | undefined> {
    const record = await this.#db((db) => db.get("runs", id)).catch(ifUnreadable);
    return record && (await import("./check-record.ts")).isRunRecord(record, id) ? record : undefined;
  }

  /** Newest first. */
  async listRuns(): Promise<RunRecord[]> {
    const records = await Promise.all((await this.runIds()).map((id) => this.getRecord(id)));
    return records.filter((record) => record !== undefined).sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }

  async getExamples(run: string): Promise<Examples> {
    const examples = await this.#db((db) => db.getAll("examples", runKeys(run))).catch(ifUnreadable);
    return toExamples(checked(examples, isExampleList));
  }

  async getAskedQuestions(run: string): Promise<AskedQuestion[]> {
    return checked(await this.#db((db) => db.get("questions", run)).catch(ifUnreadable), isQuestionList);
  }

  async getItem(run: string, arm: number, position: number): Promise<StoredItem | undefined> {
    const item = await this.#db((db) => db.get("items", [run, arm, position])).catch(ifUnreadable);
    return item === undefined ? undefined : checked(item, isItem);
  }

  /** An arm's items by position, except those used for fitting and those at `known` positions. */
  async *scoredItems(run: string, arm: number, known: ReadonlySet<number>): AsyncGenerator<StoredItem> {
    const keys = await this.#db((db) => db.getAllKeys("items", IDBKeyRange.bound([run, arm, 0], [run, arm, []])));
    const wanted = keys.filter(([, , position]) => !known.has(position));
    for (const batch of groupsOf(wanted, BATCH)) {
      const items = await this.#db(async (db) => {
        const { store } = db.transaction("items");
        // One range read is far quicker than a read for each key, but cannot skip keys.
        if (known.size === 0) return store.getAll(IDBKeyRange.bound(batch[0], batch.at(-1)));
        return (await Promise.all(batch.map((key) => store.get(key)))).filter((item) => item !== undefined);
      }).catch(ifUnreadable);
      yield* checked(items, isItemList);
    }
  }

  async getRun(id: string): Promise<StoredRun | undefined> {
    const parts = await this.#db((db) => {
      const transaction = db.transaction(["runs", "questions", "items", "examples"]);
      return Promise.all([
        transaction.objectStore("runs").getAll(id),
        transaction.objectStore("questions").get(id),
        transaction.objectStore("items").getAll(runKeys(id)),
        transaction.objectStore("examples").getAll(runKeys(id)),
      ]);
    }).catch(ifUnreadable);
    if (!parts) throw new DamagedRunError();
    const [records, questions, items, examples] = parts;
    if (records.length === 0) return undefined;
    const [record] = records;
    const { isRunRecord } = await import("./check-record.ts");
    const hasShape =
      isRunRecord(record, id) && isQuestionList(questions) && isItemList(items) && isExampleList(examples);
    if (!hasShape || !isComplete(record, questions, items)) throw new DamagedRunError();
    return { record: { ...record, ...toExamples(examples) }, questions, items };
  }

  /** Whatever can be read of a run, unchecked. An unreadable value is null. */
  async salvageRun(id: string): Promise<Record<string, unknown>> {
    const readAll = async (table: "items" | "examples"): Promise<unknown[]> => {
      const keys = await this.#db((db) => db.getAllKeys(table, runKeys(id)));
      return Promise.all(keys.map((key) => this.#db((db) => db.get(table, key)).catch(ifUnreadable)));
    };
    return {
      record: await this.salvageRecord(id),
      questions: await this.#db((db) => db.get("questions", id)).catch(ifUnreadable),
      examples: await readAll("examples"),
      items: await readAll("items"),
    };
  }

  salvageRecord(id: string): Promise<unknown> {
    return this.#db((db) => db.get("runs", id)).catch(ifUnreadable);
  }

  /** The same for a dataset. */
  async salvageDataset(key: DatasetKey): Promise<Record<string, unknown>> {
    return {
      summary: await this.#db((db) => db.get("summaries", key)).catch(ifUnreadable),
      questions: fieldsOf(await this.#db((db) => db.get("datasets", key[1])).catch(ifUnreadable)).questions,
    };
  }
}

function isItemList(value: unknown): value is StoredItem[] {
  return Array.isArray(value) && value.every(isItem);
}

function checked<T>(value: unknown, isSound: (value: unknown) => value is T): T {
  if (!isSound(value)) throw new DamagedRunError();
  return value;
}
