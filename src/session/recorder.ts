import type { QuotaGuard } from "../recovery/quota-guard.ts";
import type { StoredItem, RunAggregator } from "../results/run-aggregator.ts";
import type { RunRecord, Status } from "../results/run-record.ts";
import { withoutExamples } from "../storage/examples.ts";
import type { Store } from "../storage/store.ts";

/** Within a wave. The end of a wave is always saved. */
const SAVE_INTERVAL_MS = 250;

export interface RecorderOptions {
  aggregator: RunAggregator;
  store: Pick<Store, "updateRun">;
  quota: QuotaGuard;
  onRecord: (record: RunRecord) => void;
  /** A resumed run, as it was stored. Its results are kept until the resumed run passes them. */
  resumed?: RunRecord;
  /** Added to every record. */
  extraFields?: Partial<RunRecord>;
}

/** Stores a run's items as they arrive, and tells the page how it is going. */
export class Recorder {
  readonly #options: RecorderOptions;
  /** Items that no record counts yet. */
  readonly #arrived: StoredItem[] = [];
  #unstored: { record: RunRecord; items: StoredItem[] } | undefined;
  #resumed: RunRecord | undefined;
  #lastSave = 0;

  constructor(options: RecorderOptions) {
    this.#options = options;
    this.#resumed = options.resumed;
  }

  /** The last record, and its items that the store lacks, while there is no room for them. */
  get unstored(): { record: RunRecord; items: readonly StoredItem[] } | undefined {
    return this.#unstored;
  }

  add(entered: StoredItem): void {
    this.#arrived.push(entered);
  }

  async saveIfDue(): Promise<void> {
    if (performance.now() - this.#lastSave >= SAVE_INTERVAL_MS) await this.save("running");
  }

  async save(status: Status, { error, unloadable }: Pick<RunRecord, "error" | "unloadable"> = {}): Promise<RunRecord> {
    const { aggregator, quota, onRecord, extraFields } = this.#options;
    const current = aggregator.record(status);
    if (this.#resumed && hasCaughtUp(current, this.#resumed)) this.#resumed = undefined;
    const record = { ...(this.#resumed ?? current), ...extraFields, status, error, unloadable };
    const items = [...(this.#unstored?.items ?? []), ...(this.#resumed ? [] : this.#arrived.splice(0))];
    this.#unstored = { record, items };
    await quota.write(this.#store);
    // A run is reported as finished only once all of it is stored.
    if (status === "finished") await quota.flush();
    const reported = withoutExamples(record);
    onRecord(reported);
    this.#lastSave = performance.now();
    return reported;
  }

  readonly #store = async (): Promise<void> => {
    if (!this.#unstored) return;
    await this.#options.store.updateRun(this.#unstored.record, this.#unstored.items);
    this.#unstored = undefined;
  };
}

function hasCaughtUp({ status, progress, cost }: RunRecord, { progress: before, cost: spent }: RunRecord): boolean {
  const lead = progress.cohorts - before.cohorts || progress.done - before.done || cost.calls - spent.calls;
  return status === "finished" || before.done === 0 || lead > 0;
}
