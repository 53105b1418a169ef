// Restarts a run in a new worker after a lost GPU, a crash or a hang.
import { InputError, messageOf } from "../core/errors.ts";
import { duration } from "../core/format-text.ts";
import { GpuFault } from "../engines/errors.ts";
import type { Restart, RunRecord } from "../results/run-record.ts";
import { STOPPED_EARLY, WorkerLost } from "./errors.ts";
import type { Beat } from "./heartbeat.ts";
import { giveUpMessage, mergeRestarts, RestartPolicy } from "./restarts.ts";
import { Watchdog } from "./watchdog.ts";

/** A GPU process that has crashed takes a moment to come back. */
const RESTART_DELAY_MS = 500;

/** What a worker is told of the run's earlier attempts. */
export interface RestartState {
  /** The run's id. If that run is stored it is resumed, with the experiment, `reuse` and `fresh` that it had. */
  resumes?: string;
  restarts?: Restart[];
  /** The cap on the tokens in a GPU pass that the restarts have led to. */
  largestChunk?: number;
}

/** What the supervisor needs of a job's record. */
export type Supervised = Pick<RunRecord, "id" | "status" | "error" | "restarts"> & { cost: { calls: number } };

/** What the supervisor needs of a worker. */
export interface RunWorker<State = RunRecord> {
  /** Rejects with `WorkerLost` if the worker cannot start, crashes or is killed. */
  run(state: RestartState, onRecord: (record: State) => void): Promise<State>;
  heartbeat(): Promise<Beat>;
  setPaused(paused: boolean): unknown;
  stop(): unknown;
  terminate(): void;
}

export type RunEnding = Pick<RunRecord, "status" | "error" | "restarts">;

export interface SupervisorOptions<State> {
  startWorker: () => RunWorker<State>;
  /** Stores the ending of a run whose worker could not. Returns the stored record, if there is one. */
  storeEnding: (id: string, ending: RunEnding) => Promise<State | undefined>;
  onRestart: (restart: Restart) => void;
}

interface Failure extends Pick<Restart, "cause" | "message"> {
  largestPass: number;
}

export class Supervisor<State extends Supervised> {
  readonly #options: SupervisorOptions<State>;
  #current: { worker: RunWorker<State>; watchdog: Watchdog } | undefined;
  #paused = false;
  readonly #stopping = new AbortController();

  constructor(options: SupervisorOptions<State>) {
    this.#options = options;
  }

  async run(initial: RestartState): Promise<State> {
    const policy = new RestartPolicy(initial.largestChunk);
    // Chosen here, since a worker can die between storing a run and reporting it.
    let id = initial.resumes ?? crypto.randomUUID();
    let latest: State | undefined;
    const onRecord = (record: State): void => {
      latest = record;
      id = record.id;
      policy.noteProgress(record.cost.calls);
    };
    const restarts = (): Restart[] => mergeRestarts(latest?.restarts, initial.restarts, policy.restarts);
    const isStopped = (): boolean => this.#stopping.signal.aborted;

    const end = async (status: "stopped" | "failed", error?: string): Promise<State> => {
      const ending = { status, error, ...(restarts().length > 0 && { restarts: restarts() }) };
      const stored = await this.#options.storeEnding(id, ending).catch(() => undefined);
      const record = stored ?? (latest && { ...latest, ...ending });
      if (!record) throw new Error(error ?? STOPPED_EARLY);
      return record;
    };

    while (!isStopped()) {
      const state = { resumes: id, restarts: restarts(), largestChunk: policy.largestChunk };
      const outcome = await this.#runInNewWorker(state, onRecord, policy.restarts.length > 0);
      if (!("largestPass" in outcome)) return outcome;
      if (isStopped()) break;
      const restart = policy.afterFailure(outcome.cause, outcome.message, outcome.largestPass);
      if (!restart) return end("failed", giveUpMessage(outcome.message));
      this.#options.onRestart(restart);
      await new Promise((resolve) => setTimeout(resolve, RESTART_DELAY_MS));
    }
    return end("stopped");
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.#current?.worker.setPaused(paused);
  }

  stop(): void {
    this.#stopping.abort();
    this.#current?.worker.stop();
    this.#current?.watchdog.expectStop();
  }

  /** Throws any error that a new worker would meet again. */
  async #runInNewWorker(
    state: RestartState,
    onRecord: (record: State) => void,
    isRestart: boolean,
  ): Promise<State | Failure> {
    const worker = this.#options.startWorker();
    const watchdog = new Watchdog(() => worker.heartbeat());
    this.#current = { worker, watchdog };
    const failure = (cause: Failure["cause"], message: string): Failure => {
      return { cause, message, largestPass: watchdog.largestPass };
    };
    if (this.#paused) worker.setPaused(true);
    try {
      return await Promise.race([
        worker.run(state, onRecord),
        watchdog.hung.then((seconds) => failure("hang", `Winnow's worker got no further for ${duration(seconds)}.`)),
      ]);
    } catch (error) {
      if (error instanceof GpuFault) return failure("gpu", error.message);
      // What worked before the restart, such as finding the GPU, may well work again.
      if (error instanceof WorkerLost || (isRestart && !(error instanceof InputError)))
        return failure("worker", messageOf(error));
      throw error;
    } finally {
      this.#current = undefined;
      watchdog.dispose();
      worker.terminate();
    }
  }
}
