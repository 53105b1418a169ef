import { proxy, type Remote, wrap } from "comlink";
import type { Network } from "../datasets/sources/fetch-file.ts";
import type { Access } from "../engines/server-access.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { Site } from "../io/download.ts";
import type { RunEvent, RunOptions } from "../session/run.ts";
import type { DataRequest, Imported, Service } from "./service.ts";
import { askToPersist } from "../recovery/quota-guard.ts";
import { type Connection, Supervisor, WorkerLost } from "../recovery/supervisor.ts";

/** The page's one way to the workers. */
export class Bridge {
  /** The endpoints that the user has allowed. Their keys are nowhere but here, and in a run's worker. */
  access: Access[] = [];
  /** Reads files and storage. */
  #library: Connection | undefined;
  /** Each run has a worker of its own: ending it frees the GPU, and no fault outlives it. */
  #supervisor: Supervisor | undefined;

  call<T>(action: (service: Remote<Service>, site: Site) => Promise<T>): Promise<T> {
    if (!this.#library) {
      const { broken, end } = (this.#library = connect());
      // The next call gets a new one.
      broken.catch(() => {
        this.#library = undefined;
        end();
      });
    }
    const { service, broken } = this.#library;
    return Promise.race([action(service, siteOfPage()), broken]);
  }

  importDataset(request: DataRequest, onProgress: Network["onProgress"]): Promise<Imported> {
    return this.call(async (service) => await service.importDataset(request, siteOfPage(), proxy(onProgress)));
  }

  /** Goes on in a new worker after a lost GPU, a crash or a hang. */
  async run(experiment: unknown, options: RunOptions, onEvent: (event: RunEvent) => void): Promise<RunRecord> {
    if (this.#supervisor) throw new Error("A run is already under way. Stop it first.");
    askToPersist();
    this.#supervisor = new Supervisor({
      connect,
      site: siteOfPage(),
      endRun: (id, ending) => this.call((service) => service.endRun(id, ending)),
    });
    try {
      return await this.#supervisor.run(experiment, { access: this.access, ...options }, onEvent);
    } finally {
      this.#supervisor = undefined;
    }
  }

  /** Does one job in a worker of its own, which `signal` ends at once. */
  async apart<T>(action: (service: Remote<Service>, site: Site) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { service, broken, end } = connect();
    const cancelled = new Promise<never>((_, reject) =>
      signal?.addEventListener("abort", () => reject(new Error("It was cancelled."))),
    );
    try {
      return await Promise.race([action(service, siteOfPage()), broken, cancelled]);
    } finally {
      end();
    }
  }

  setPaused(paused: boolean): void {
    this.#supervisor?.setPaused(paused);
  }

  stop(): void {
    this.#supervisor?.stop();
  }
}

function connect(): Connection {
  const worker = new Worker(new URL("../../workers/evaluator.ts", import.meta.url), { type: "module" });
  const service = wrap<Service>(worker);
  const broken = new Promise<never>((_, reject) => {
    const lose = (cause: string): void => reject(new WorkerLost(`Winnow's worker stopped (${cause}).`));
    worker.addEventListener("error", ({ message }) => lose(message || "it could not be loaded; reload the page"));
    // A worker that is killed raises no event, but its locks are let go.
    void service.lifeLock().then(async (name: string | null) => {
      if (name !== null) await navigator.locks.request(name, () => lose("it was killed"));
    });
  });
  return { service, broken, end: () => worker.terminate() };
}

/** Winnow's own server fills in the relay's address. On any other host it stays empty. */
function siteOfPage(): Site {
  const base = new URL(".", document.baseURI).href;
  const relay = document.querySelector<HTMLMetaElement>('meta[name="winnow-relay"]')?.content;
  return { base, relay: relay ? new URL(relay, base).href : null };
}
