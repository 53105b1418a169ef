// The page's side of the workers.
import { proxy, wrap } from "comlink";
import type { Access } from "../engines/servers/access.ts";
import type { Site } from "../io/download.ts";
import { requestPersistence } from "../recovery/quota-guard.ts";
import { type RunWorker, STOPPED_EARLY, Supervisor, WorkerLost } from "../recovery/supervisor.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { RunEvent, RunOptions } from "../session/context.ts";
import type { Service, Subject, WorkerApi } from "./service/service.ts";
import { transferTypedErrors } from "./typed-errors.ts";

type Call = (subject: Subject, name: string, args: unknown[]) => Promise<unknown>;

interface Connection extends Omit<RunWorker, "run"> {
  call: Call;
  /** Rejects with `WorkerLost` if the worker cannot start, crashes or is killed. Comlink would wait for ever. */
  lost: Promise<never>;
}

export class WorkerClient {
  /** The servers that the user has allowed. Their keys are only here, and in a run's worker. */
  access: Access[] = [];
  /** One long-lived worker, which reads files and storage. */
  readonly service = toService((...call) => this.#connectShared().call(...call));
  #shared: Connection | undefined;
  #supervisor: Supervisor | undefined;
  /** Why no run can start now. */
  #refusal: string | undefined;

  /** Each run has a worker of its own: terminating it frees the GPU, and no fault outlives it. */
  async run(experiment: unknown, options: RunOptions, onEvent: (event: RunEvent) => void): Promise<RunRecord> {
    this.#checkIdle();
    requestPersistence();
    const startWorker = (): RunWorker => {
      const connection = connect();
      const run: RunWorker["run"] = (state, onRecord) =>
        toService(connection.call).session.run(experiment, { access: this.access, ...options, ...state }, (event) => {
          if (event.kind === "record") onRecord(event.record);
          onEvent(event);
        });
      return { ...connection, run };
    };
    this.#supervisor = new Supervisor({
      startWorker,
      storeEnding: this.service.runs.storeEnding,
      onRestart: (restart) => onEvent({ kind: "restart", restart }),
    });
    try {
      return await this.#supervisor.run(options);
    } finally {
      this.#supervisor = undefined;
    }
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
    connection.lost.catch(() => {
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

/** Turns `service.runs.list(...args)` into `call("runs", "list", args)`. */
function toService(call: Call): Service {
  const methodsOf = (subject: Subject): ProxyHandler<object> => ({
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        call(subject, name, args),
  });
  return new Proxy({} as Service, { get: (_, subject: Subject) => new Proxy({}, methodsOf(subject)) });
}

function connect(): Connection {
  transferTypedErrors();
  const worker = new Worker(new URL("../../workers/evaluator.ts", import.meta.url), { type: "module" });
  const api = wrap<WorkerApi>(worker);
  const lost = new Promise<never>((_, reject) => {
    const lose = (cause: string): void => reject(new WorkerLost(`Winnow's worker stopped (${cause}).`));
    worker.addEventListener("error", ({ message }) => lose(message || "it could not be loaded; reload the page"));
    // A worker that is killed raises no event, but its locks are released.
    void api.lifetimeLock().then(async (name: string | null) => {
      if (name !== null) await navigator.locks.request(name, () => lose("it was killed"));
    });
  });
  let isTerminated = false;
  // A callback has a message channel of its own, so without this guard it could be called after the worker's end.
  const toCallback = (callback: (...args: unknown[]) => unknown): unknown =>
    proxy((...args: unknown[]) => {
      if (!isTerminated) callback(...args);
    });
  return {
    lost,
    call(subject, name, args) {
      const sent = args.map((arg) => (typeof arg === "function" ? toCallback(arg as () => unknown) : arg));
      return Promise.race([api.call(subject, name, siteOfPage(), ...sent), lost]);
    },
    heartbeat: () => api.heartbeat(),
    setPaused: (paused) => api.setPaused(paused),
    stop: () => api.stop(STOPPED_EARLY),
    terminate() {
      isTerminated = true;
      worker.terminate();
    },
  };
}

/** Winnow's own server fills in the relay's address. On any other host it stays empty. */
function siteOfPage(): Site {
  const base = new URL(".", document.baseURI).href;
  const relay = document.querySelector<HTMLMetaElement>('meta[name="winnow-relay"]')?.content;
  return { base, relay: relay ? new URL(relay, base).href : null };
}
