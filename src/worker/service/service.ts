// All that a page can ask of a worker. Each subject is a module, loaded when it is first called.
import { expose } from "comlink";
import { getOrMake } from "../../core/lists.ts";
import type { Engine } from "../../engines/engine.ts";
import type { Site } from "../../io/download.ts";
import { type Beat, Heartbeat } from "../../recovery/heartbeat.ts";
import { takeLifetimeLock } from "../../recovery/locks.ts";
import { PauseController } from "../../recovery/pause-controller.ts";
import { Store } from "../../storage/store.ts";
import { transferTypedErrors } from "../typed-errors.ts";
import type { ServiceContext } from "./context.ts";

const SUBJECTS = {
  answers: () => import("./answers.ts"),
  benchmark: () => import("./benchmark.ts"),
  damage: () => import("./damage.ts"),
  datasets: () => import("./datasets.ts"),
  explorer: () => import("./explorer.ts"),
  library: () => import("./library.ts"),
  links: () => import("./links.ts"),
  methodFiles: () => import("./method-files.ts"),
  models: () => import("./models.ts"),
  predictions: () => import("./predictions.ts"),
  runFiles: () => import("./run-files.ts"),
  runs: () => import("./runs.ts"),
  session: () => import("./run-and-estimate.ts"),
};

export type Subject = keyof typeof SUBJECTS;

type WithoutContext<Module> = {
  [Name in keyof Module]: Module[Name] extends (context: ServiceContext, ...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** The service as the page calls it, such as `service.runs.list()`. */
export type Service = { [Name in Subject]: WithoutContext<Awaited<ReturnType<(typeof SUBJECTS)[Name]>>> };

/** What crosses comlink. */
export interface WorkerApi {
  call(subject: Subject, name: string, site: Site, ...args: unknown[]): Promise<unknown>;
  /** The name of a lock that is released only when the worker dies. Null where there are no locks. */
  lifetimeLock(): Promise<string | null>;
  heartbeat(): Beat;
  /** The run waits after the reply in flight, with its model loaded. */
  setPaused(paused: boolean): void;
  /** The run ends after the GPU pass in flight, with everything so far stored. */
  stop(reason: string): void;
}

/** A worker's entry calls this. `replaced` lets the benchmark put in a subject of its own. */
export function exposeService(
  engines: readonly Engine[],
  replaced: Partial<Record<Subject, () => Promise<object>>> = {},
): void {
  const stopping = new AbortController();
  const pauses = new PauseController();
  const heartbeat = new Heartbeat();
  const shared = { engines, store: new Store(), pauses, heartbeat, signal: stopping.signal };
  // Calls to one subject must start in the order made, and two imports of a module can finish in either order.
  const modules = new Map<Subject, Promise<object>>();

  const api: WorkerApi = {
    async call(subject, name, site, ...args) {
      const module = await getOrMake(modules, subject, replaced[subject] ?? SUBJECTS[subject]);
      const action = Reflect.get(module, name) as (context: ServiceContext, ...args: unknown[]) => unknown;
      return action({ ...shared, site }, ...args);
    },
    lifetimeLock: takeLifetimeLock,
    heartbeat: () => heartbeat.read(pauses.resumed !== null),
    setPaused: (paused) => (paused ? pauses.pause() : pauses.resume()),
    stop(reason) {
      stopping.abort(new Error(reason));
      pauses.resume();
    },
  };
  transferTypedErrors();
  expose(api);
}
