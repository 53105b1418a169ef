// Runs the benchmark on this device: the same workload in each mode, one after another.
import { signal } from "@preact/signals";
import { type Measurement, type Way, WAYS } from "../../benchmark/measurement.ts";
import { clockTable } from "../../benchmark/tables.ts";
import { messageOf } from "../../core/errors.ts";
import type { ModelEntry } from "../../engines/catalogue/model-entry.ts";
import type { Table } from "../../results/report/table.ts";
import type { RunEvent } from "../../session/context.ts";
import { createProgressFormatter } from "../../session/progress-text.ts";
import { inNewWorker } from "../../worker/client.ts";
import { draft } from "../state/draft.ts";
import { acquireWakeLock } from "../state/wake-lock.ts";

export const status = signal<string | null>(null);
export const report = signal<{ table: Table; notes: string[] } | null>(null);
let controller = new AbortController();

export function stopBenchmark(): void {
  controller.abort();
}

export async function runBenchmark(model: ModelEntry, dataset: string, limit: number | null): Promise<void> {
  const context = draft.value.settings.context ?? undefined;
  // WebLLM's public API cannot prefill a reply, so every mode uses the chat layout.
  const experiment = { models: [model.name], datasets: [dataset], limit, context, layout: "chat" };
  const title = `${dataset}, ${limit ?? "all"} questions, four methods, 5 examples`;
  const isBuiltIn = model.family === "built-in";
  const notes = isBuiltIn ? ["Built-in models have no sampler, so --no-reuse stands in for WebLLM's public API."] : [];
  const ways: Way[] = ["winnow", "unbatched", "no-reuse", ...(isBuiltIn ? [] : ["public-api" as const])];
  const measurements: Measurement[] = [];
  const { signal } = (controller = new AbortController());

  function measure(way: Way): Promise<Measurement> {
    status.value = WAYS[way];
    const formatProgress = createProgressFormatter();
    const show = (event: RunEvent): void => void (status.value = `${WAYS[way]}: ${formatProgress(event).text}`);
    return inNewWorker((service) => service.benchmark.measure({ way, experiment }, show), signal);
  }

  report.value = null;
  const releaseWakeLock = acquireWakeLock();
  try {
    for (const way of ways) {
      try {
        measurements.push(await measure(way));
      } catch (error) {
        if (way === "winnow" || signal.aborted) throw error;
        notes.push(`${WAYS[way]} could not be measured: ${messageOf(error)}`);
      }
      report.value = { table: clockTable(title, measurements), notes: [...notes] };
    }
  } finally {
    status.value = null;
    releaseWakeLock();
  }
}
