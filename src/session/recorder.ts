import type { EnteredItem, RunAggregator } from "../results/run-aggregator.ts";
import type { RunRecord, Status } from "../results/run-record.ts";
import { withoutExamples } from "../storage/examples.ts";
import type { Store } from "../storage/store.ts";
import type { Space } from "../recovery/quota-guard.ts";

/** Between the ends of waves, which are always stored and reported. */
const QUIET_MS = 250;

export interface Recording {
  aggregator: RunAggregator;
  store: Pick<Store, "updateRun">;
  space: Space;
  report: (record: RunRecord) => void;
  /** A resumed run, as it was stored. It stands until this one has come further. */
  earlier?: RunRecord;
  /** Goes into every record. */
  facts?: Partial<RunRecord>;
}

/** Stores a run's items as they arrive, and tells the page how it is going. */
export class Recorder {
  readonly #recording: Recording;
  /** Those that are in no record yet. */
  readonly #arrived: EnteredItem[] = [];
  #unstored: { record: RunRecord; items: EnteredItem[] } | undefined;
  #earlier: RunRecord | undefined;
  #lastSave = 0;

  constructor(recording: Recording) {
    this.#recording = recording;
    this.#earlier = recording.earlier;
  }

  /** The last record, and its items that the store lacks, while there is no room for them. */
  get unstored(): { record: RunRecord; items: readonly EnteredItem[] } | undefined {
    return this.#unstored;
  }

  add(entered: EnteredItem): void {
    this.#arrived.push(entered);
  }

  async saveIfDue(): Promise<void> {
    if (performance.now() - this.#lastSave >= QUIET_MS) await this.save("running");
  }

  async save(status: Status, { error, unloadable }: Pick<RunRecord, "error" | "unloadable"> = {}): Promise<RunRecord> {
    const { aggregator, space, report, facts } = this.#recording;
    const current = aggregator.record(status);
    if (this.#earlier && hasCaughtUp(current, this.#earlier)) this.#earlier = undefined;
    const record = { ...(this.#earlier ?? current), ...facts, status, error, unloadable };
    const items = [...(this.#unstored?.items ?? []), ...(this.#earlier ? [] : this.#arrived.splice(0))];
    this.#unstored = { record, items };
    await space.write(this.#store);
    // Nobody is told that a run is finished until it is safe.
    if (status === "finished") await space.catchUp();
    const reported = withoutExamples(record);
    report(reported);
    this.#lastSave = performance.now();
    return reported;
  }

  readonly #store = async (): Promise<void> => {
    if (!this.#unstored) return;
    await this.#recording.store.updateRun(this.#unstored.record, this.#unstored.items);
    this.#unstored = undefined;
  };
}

function hasCaughtUp({ status, progress, cost }: RunRecord, { progress: before, cost: spent }: RunRecord): boolean {
  const lead = progress.cohorts - before.cohorts || progress.done - before.done || cost.calls - spent.calls;
  return status === "finished" || before.done === 0 || lead > 0;
}
