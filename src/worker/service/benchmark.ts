import { measureRun, withScratchStore } from "../../benchmark/measure.ts";
import type { Measurement, Task } from "../../benchmark/measurement.ts";
import type { RunContext } from "../../session/context.ts";
import type { ServiceContext } from "./context.ts";

export function measure(context: ServiceContext, task: Task, onEvent: RunContext["onEvent"]): Promise<Measurement> {
  const { engines, site, signal } = context;
  return withScratchStore((store) => measureRun(task, { engines, site, signal, store, onEvent }));
}
