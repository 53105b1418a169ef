// The page's side of the workers.
import type { Access } from "../engines/servers/access.ts";
import type { Site } from "../io/download.ts";
import { STOPPED_EARLY } from "../recovery/errors.ts";
import { requestPersistence } from "../recovery/quota-guard.ts";
import type { RestartState, RunWorker, Supervised, Supervisor, SupervisorOptions } from "../recovery/supervisor.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { RunEvent, RunOptions } from "../session/context.ts";
import { type Connection, connectTo, toService } from "./connection.ts";
import type { Service } from "./service/service.ts";

export class WorkerClient {
  /** The servers that the user has allowed. Their keys are only here, and in a run's worker. */
  access: Access[] = [];
  /** One long-lived worker, which reads files and storage. */
  readonly service = toService((...call) => this.#connectShared().call(...call));
  #shared: Connection | undefined;
  #supervisor: Pick<Supervisor<Supervised>, "setPaused" | "stop"> | undefined;
  /** Why no run can start now. */
  #refusal: string | undefined;
  #stops = 0;

  run(experiment: unknown, options: RunOptions, onEvent: (event: RunEvent) => void): Promise<RunRecord> {
    return this.supervise(
      ({ session }, state, onRecord) =>
        session.run(experiment, { access: this.access, ...options, ...state }, (event) => {
          if (event.kind === "record") onRecord(event.record);
          onEvent(event);
        }),
      options,
      { storeEnding: this.service.runs.storeEnding, onRestart: (restart) => onEvent({ kind: "restart", restart }) },
    );
  }

  /** Each job has a worker of its own: terminating it frees the GPU, and no fault outlives it. */
  async supervise<State extends Supervised>(
    job: (service: Service, ...args: Parameters<RunWorker<State>["run"]>) => Promise<State>,
    initial: RestartState,
    options: Omit<SupervisorOptions<State>, "startWorker">,
  ): Promise<State> {
    const stopsBefore = this.#stops;
    const { Supervisor } = await import("../recovery/supervisor.ts");
    if (this.#stops > stopsBefore) throw new Error(STOPPED_EARLY);
    this.#checkIdle();
    requestPersistence();
    const startWorker = (): RunWorker<State> => {
      const connection = connect();
      return { ...connection, run: (...args) => job(toService(connection.call), ...args) };
    };
    const supervisor = (this.#supervisor = new Supervisor({ ...options, startWorker }));
    return supervisor.run(initial).finally(() => (this.#supervisor = undefined));
  }

  /** For another job that needs the GPU. Meanwhile, starting a run in this tab throws `refusal`. */
  async withoutRuns<T>(refusal: string, job: () => Promise<T>): Promise<T> {
    this.#checkIdle();
    this.#refusal = refusal;
    return job().finally(() => (this.#refusal = undefined));
  }

  setPaused(paused: boolean): void {
    this.#supervisor?.setPaused(paused);
  }

  stop(): void {
    this.#stops++;
    this.#supervisor?.stop();
  }

  #checkIdle(): void {
    if (this.#refusal) throw new Error(this.#refusal);
    if (this.#supervisor) throw new Error("A run is already under way. Stop it first.");
  }

  #connectShared(): Connection {
    if (this.#shared) return this.#shared;
    const connection = (this.#shared = connect());
    // The next call gets a new worker.
    connection.lost.addEventListener("abort", () => {
      this.#shared = undefined;
      connection.terminate();
    });
    return connection;
  }
}

/** Does one job in a worker of its own, which `signal` terminates at once. */
export async function inNewWorker<T>(job: (service: Service) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const connection = connect();
  const cancelled = new Promise<never>((_, reject) =>
    signal?.addEventListener("abort", () => reject(new Error("It was cancelled."))),
  );
  try {
    return await Promise.race([job(toService(connection.call)), cancelled]);
  } finally {
    connection.terminate();
  }
}

function connect(): Connection {
  return connectTo(
    new Worker(new URL("../../workers/evaluator.ts", import.meta.url), { type: "module" }),
    siteOfPage(),
  );
}

/** Winnow's own server fills in the relay's address. On any other host it stays empty. */
function siteOfPage(): Site {
  const base = new URL(".", document.baseURI).href;
  const relay = document.querySelector<HTMLMetaElement>('meta[name="winnow-relay"]')?.content;
  return { base, relay: relay ? new URL(relay, base).href : null };
}
