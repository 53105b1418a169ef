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
  /** Whether to keep every item in memory too, for `soFar`. */
  keepsItems: boolean;
  /** Added to every record. */
  extraFields?: Partial<RunRecord>;
}

/** Stores a run's items as they arrive, and tells the page how it is going. */
export class Recorder {
  readonly #options: RecorderOptions;
  /** Items that no record counts yet. */
  readonly #arrived: StoredItem[] = [];
  #unstored: { record: RunRecord; items: StoredItem[] } | undefined;
  /** By arm and position. */
  readonly #kept = new Map<string, StoredItem>();
  #resumed: RunRecord | undefined;
  #isFinished = false;
  #lastSave = 0;

  constructor(options: RecorderOptions) {
    this.#options = options;
    this.#resumed = options.resumed;
  }

  /** Whether a resumed run has yet to pass its stored results. */
  get isBehind(): boolean {
    return this.#resumed !== undefined;
  }

  /** The run as if it stopped now. It is from memory, since the database cannot even be read on a full disk. */
  soFar(): { record: RunRecord; items: StoredItem[] } | null {
    const { aggregator, keepsItems, extraFields } = this.#options;
    if (!keepsItems) return null;
    const record = { ...aggregator.record(this.#isFinished ? "finished" : "stopped"), ...extraFields };
    return { record, items: [...this.#kept.values()].sort((a, b) => a.position - b.position) };
  }

  /** For when the browser has deleted the stored run, and with it the results that a resumed run had yet to pass. */
  forgetStored(): void {
    this.#resumed = this.#unstored = undefined;
  }

  add(entered: StoredItem): void {
    this.#arrived.push(entered);
    if (this.#options.keepsItems) this.#kept.set(`${entered.arm} ${entered.position}`, entered);
  }

  async saveIfDue(): Promise<void> {
    if (performance.now() - this.#lastSave >= SAVE_INTERVAL_MS) await this.save("running");
  }

  async save(status: Status, { error, unloadable }: Pick<RunRecord, "error" | "unloadable"> = {}): Promise<RunRecord> {
    const { aggregator, quota, onRecord, extraFields } = this.#options;
    this.#isFinished = status === "finished";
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
