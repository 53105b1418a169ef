import { signal } from "@preact/signals";
import type { ExportFormat, ExportOptions } from "../../exports/formats.ts";
import { saveFile } from "../../io/save-file.ts";
import { restartMessage } from "../../recovery/restarts.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { RunOptions } from "../../session/context.ts";
import { createProgressFormatter, type Progress } from "../../session/progress-text.ts";
import { refreshDownloads } from "./downloads.ts";
import { draft } from "./draft.ts";
import { client, datasets, problem, runs, service, showProblem } from "./library.ts";
import { elsewhere } from "./other-tabs.ts";
import { addressOf, route } from "./route.ts";
import { askLeave } from "./served.ts";
import { isWaitingForSpace, trouble } from "./trouble.ts";
import { stayAwake } from "./wake-lock.ts";

/** The run that this tab is working on. It has no id until its input has been checked. */
export const active = signal<{ id: string | null; progress: Progress | null } | null>(null);
export const paused = signal(false);

let letSleep = (): void => undefined;

/** Goes to the run's view once it has begun. Rejects if it cannot begin. */
export async function startRun(given: unknown, resumes?: string, options?: RunOptions): Promise<void> {
  const experiment = await askLeave(given);
  if (!experiment) return;
  let id: string | null = null;
  function show(record: RunRecord): void {
    const known = runs.value ?? [];
    runs.value = known.some((run) => run.id === record.id)
      ? known.map((run) => (run.id === record.id ? record : run))
      : [record, ...known];
    const address = addressOf({ view: "run", id: record.id });
    if (id === null && !location.hash.startsWith(address)) location.hash = address;
    id = record.id;
    // The form's next run is a new one.
    if (options?.extends === draft.extends.peek()) draft.extends.value = undefined;
  }

  const formatProgress = createProgressFormatter();
  const from = addressOf(route.value);
  problem.value = null;
  active.value = { id, progress: null };
  trouble.value = null;
  letSleep = stayAwake();
  try {
    const last = await client.run(experiment, { ...options, resumes }, (event) => {
      if (event.kind === "record") show(event.record);
      if (event.kind === "restart") {
        if (isWaitingForSpace()) paused.value = false;
        trouble.value = { kind: "restart", text: restartMessage(event.restart) };
      }
      if (event.kind === "full") {
        trouble.value = { kind: "full", file: event.file, waiting: true };
        paused.value = true;
      }
      active.value = { id, progress: formatProgress(event) };
    });
    show(last);
  } catch (error) {
    // Otherwise the view that started the run is gone.
    if (active.value.id === null && addressOf(route.value) === from) throw error;
    showProblem(error);
  } finally {
    active.value = null;
    paused.value = false;
    const left = trouble.peek();
    trouble.value = left?.kind === "full" && left.file ? { ...left, waiting: false } : null;
    letSleep();
    void refreshDownloads().catch(showProblem);
    void service.datasets.list().then((stored) => (datasets.value = stored), showProblem);
  }
}

export function resumeRun({ experiment, id }: RunRecord): Promise<void> {
  return startRun(experiment, id);
}

export function setPaused(value: boolean): void {
  paused.value = value;
  if (!value && trouble.value?.kind === "full") trouble.value = null;
  client.setPaused(value);
  letSleep();
  if (!value) letSleep = stayAwake();
}

export function stopRun(): void {
  client.stop();
}

export async function exportRun(id: string, format: ExportFormat = "run", options: ExportOptions = {}): Promise<void> {
  const { path, content } = await service.runFiles.exportAs(id, format, options);
  saveFile(content, path);
}

export async function openRunFile(file: File): Promise<void> {
  const record = await service.runFiles.open(file);
  runs.value = [record, ...(runs.value ?? [])];
  location.hash = addressOf({ view: "run", id: record.id });
}

export async function deleteRun({ id }: RunRecord): Promise<void> {
  await service.runs.remove(id);
  runs.value = runs.value?.filter((run) => run.id !== id) ?? null;
}

/** A stored run says "running" for ever if its tab was closed. */
export function statusOf(record: RunRecord): string {
  if (record.status !== "running" || active.value?.id === record.id) return record.status;
  return elsewhere.value.includes(record.id) ? "under way in another tab" : "interrupted";
}

/** Resuming takes earlier answers from the store. A run from a file has none there. */
export function canResume({ id, status, opened }: RunRecord): boolean {
  return status !== "finished" && !opened && active.value?.id !== id && !elsewhere.value.includes(id);
}
