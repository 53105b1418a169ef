// Calls the service in a worker that has been started.
import { proxy, wrap } from "comlink";
import type { Site } from "../io/download.ts";
import { unlessAborted } from "../io/unless-aborted.ts";
import { STOPPED_EARLY, WorkerLost } from "../recovery/errors.ts";
import type { RunWorker } from "../recovery/supervisor.ts";
import type { Service, Subject, WorkerApi } from "./service/service.ts";
import { transferTypedErrors } from "./typed-errors.ts";

type Call = (subject: Subject, name: string, args: unknown[]) => Promise<unknown>;

export interface Connection extends Omit<RunWorker, "run"> {
  call: Call;
  /** Aborts with `WorkerLost` if the worker cannot start, crashes or is killed. Comlink would wait for ever. */
  lost: AbortSignal;
}

export function connectTo(worker: Worker, site: Site): Connection {
  transferTypedErrors();
  const api = wrap<WorkerApi>(worker);
  const loss = new AbortController();
  const lose = (cause: string): void => loss.abort(new WorkerLost(`Winnow's worker stopped (${cause}).`));
  worker.addEventListener("error", ({ message }) => lose(message || "it could not be loaded; reload the page"));
  // A worker that is killed raises no event, but its locks are released.
  void api.lifetimeLock().then(async (name: string | null) => {
    if (name !== null) await navigator.locks.request(name, () => lose("it was killed"));
  });
  let isTerminated = false;
  // A callback has a message channel of its own, so without this guard it could be called after the worker's end.
  const toCallback = (callback: (...args: unknown[]) => unknown): unknown =>
    proxy((...args: unknown[]) => {
      if (!isTerminated) callback(...args);
    });
  return {
    lost: loss.signal,
    call(subject, name, args) {
      const sent = args.map((arg) => (typeof arg === "function" ? toCallback(arg as () => unknown) : arg));
      return unlessAborted(api.call(subject, name, site, ...sent), loss.signal);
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

/** Turns `service.runs.list(...args)` into `call("runs", "list", args)`. */
export function toService(call: Call): Service {
  const methodsOf = (subject: Subject): ProxyHandler<object> => ({
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        call(subject, name, args),
  });
  return new Proxy({} as Service, { get: (_, subject: Subject) => new Proxy({}, methodsOf(subject)) });
}
