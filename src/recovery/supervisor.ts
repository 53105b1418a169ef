import { proxy, type Remote } from "comlink";
import { isInputError, messageOf } from "../core/errors.ts";
import { duration } from "../core/format-text.ts";
import type { Restart, RunRecord } from "../results/run-record.ts";
import type { Site } from "../io/download.ts";
import { givingUp, joinRestarts, Restarts } from "./restarts.ts";
import type { RunEvent, RunOptions } from "../session/run.ts";
import type { Service } from "../worker/service.ts";
import { Watchdog } from "./watchdog.ts";

/** A GPU process that has crashed takes a moment to come back. */
const REST_MS = 500;

export interface Connection {
  service: Remote<Service>;
  /** Rejects with `WorkerLost` if the worker cannot start, crashes or is killed. Comlink would wait for ever. */
  broken: Promise<never>;
  end: () => void;
}

export class WorkerLost extends Error {}

export type Ending = Pick<RunRecord, "status" | "error" | "restarts">;

export interface Surroundings {
  connect: () => Connection;
  site: Site;
  /** Gives the stored record, if there is one. */
  endRun: (id: string, ending: Ending) => Promise<RunRecord | undefined>;
}

interface Failure extends Pick<Restart, "cause" | "message"> {
  largestPass: number;
}

/** Sees one run to its end, through as many workers as that takes. */
export class Supervisor {
  readonly #surroundings: Surroundings;
  #current: { service: Remote<Service>; watchdog: Watchdog } | undefined;
  #paused = false;
  #stopped = false;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  async run(experiment: unknown, options: RunOptions, onEvent: (event: RunEvent) => void): Promise<RunRecord> {
    const restarts = new Restarts(options.largestChunk);
    // Chosen here, since a worker can die between storing a run and telling of it.
    let id = options.resumes ?? (options.trial ? undefined : crypto.randomUUID());
    let latest: RunRecord | undefined;
    const watch = (event: RunEvent): void => {
      if (event.kind === "record") {
        latest = event.record;
        id = latest.id;
        restarts.reached(latest.cost.calls);
      }
      onEvent(event);
    };
    const soFar = (): Restart[] => joinRestarts(latest?.restarts, options.restarts, restarts.all);

    const end = async (status: "stopped" | "failed", error?: string): Promise<RunRecord> => {
      const ending = { status, error, ...(soFar().length > 0 && { restarts: soFar() }) };
      const stored = id === undefined ? undefined : await this.#surroundings.endRun(id, ending).catch(() => undefined);
      const record = stored ?? (latest && { ...latest, ...ending });
      if (!record) throw new Error(error ?? "The run was stopped before it began.");
      return record;
    };

    for (;;) {
      const { largestChunk } = restarts;
      const next = { ...options, resumes: id, restarts: soFar(), largestChunk };
      const outcome = await this.#inNewWorker(experiment, next, watch, restarts.all.length > 0);
      if ("id" in outcome) return outcome;
      if (this.#isStopped()) return end("stopped");
      const restart = restarts.after(outcome.cause, outcome.message, outcome.largestPass);
      if (!restart) return end("failed", givingUp(outcome.message));
      onEvent({ kind: "restart", restart });
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
      if (this.#isStopped()) return end("stopped");
    }
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    void this.#current?.service.setPaused(paused);
  }

  stop(): void {
    this.#stopped = true;
    void this.#current?.service.stop();
    this.#current?.watchdog.hurry();
  }

  #isStopped(): boolean {
    return this.#stopped;
  }

  /** Throws whatever another worker would do no better with. */
  async #inNewWorker(
    experiment: unknown,
    options: RunOptions,
    onEvent: (event: RunEvent) => void,
    isRestart: boolean,
  ): Promise<RunRecord | Failure> {
    const { connect, site } = this.#surroundings;
    const { service, broken, end } = connect();
    const watchdog = new Watchdog(() => service.pulse());
    const current = (this.#current = { service, watchdog });
    const failure = (cause: Failure["cause"], message: string): Failure => {
      return { cause, message, largestPass: watchdog.largestPass };
    };
    // Events travel on a channel of their own, so one can arrive after the result.
    const whileCurrent = (event: RunEvent): void => {
      if (this.#current === current) onEvent(event);
    };
    if (this.#paused) void service.setPaused(true);
    try {
      return await Promise.race([
        service.run(experiment, options, site, proxy(whileCurrent)),
        broken,
        watchdog.hung.then((seconds) => failure("hang", `Winnow's worker got no further for ${duration(seconds)}.`)),
      ]);
    } catch (error) {
      // Its class does not cross from the worker.
      if (error instanceof Error && error.name === "GpuFault") return failure("gpu", error.message);
      // What worked a moment ago, such as finding the GPU, may well work again.
      if (error instanceof WorkerLost || (isRestart && !isInputError(error)))
        return failure("worker", messageOf(error));
      throw error;
    } finally {
      this.#current = undefined;
      watchdog.end();
      end();
    }
  }
}
