// Starts, pauses, stops, exports, opens and deletes runs.
import { signal } from "@preact/signals";
import type { ExportFormat, ExportOptions } from "../../exports/formats.ts";
import { saveFile } from "../../io/save-file.ts";
import { restartMessage } from "../../recovery/restarts.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { RunOptions } from "../../session/context.ts";
import { createProgressFormatter, type Progress } from "../../session/progress-text.ts";
import { requestConsent } from "../model-server/request-consent.ts";
import { draft, updateDraft } from "./draft.ts";
import { client, datasets, globalError, runs, service, showGlobalError } from "./library.ts";
import { refreshDownloads } from "./model-downloads.ts";
import { runsInOtherTabs } from "./other-tabs.ts";
import { routeToHash, route } from "./route.ts";
import { acquireWakeLock } from "./wake-lock.ts";

/** The run that this tab is working on. Its id is null until its experiment has been validated. */
export const activeRun = signal<{ id: string | null; progress: Progress | null } | null>(null);
export const paused = signal(false);

/** Tells the user that this tab's run was restarted, or that storage is full. */
export type RecoveryNotice =
  | { kind: "restart"; text: string }
  /** `file` is the run so far, including what could not be stored. It is kept if the run is stopped. */
  | { kind: "full"; file: Blob | null; waiting: boolean };

export const recoveryNotice = signal<RecoveryNotice | null>(null);

let releaseWakeLock = (): void => undefined;

/** Opens the run's view once the run has begun. Rejects if it cannot begin. `allowed` are servers that need no consent. */
export async function startRun(given: unknown, options: RunOptions, allowed?: string[]): Promise<void> {
  const experiment = await requestConsent(given, allowed);
  if (!experiment) return;
  let id: string | null = null;
  function show(record: RunRecord): void {
    const known = runs.value ?? [];
    runs.value = known.some((run) => run.id === record.id)
      ? known.map((run) => (run.id === record.id ? record : run))
      : [record, ...known];
    const address = routeToHash({ view: "run", id: record.id });
    if (id === null && !location.hash.startsWith(address)) location.hash = address;
    id = record.id;
    // The extension has begun, so the form's next run is an independent one.
    if (options.extends && options.extends === draft.value.extends) updateDraft({ extends: undefined });
  }

  const formatProgress = createProgressFormatter();
  const from = routeToHash(route.value);
  globalError.value = null;
  activeRun.value = { id, progress: null };
  recoveryNotice.value = null;
  releaseWakeLock = acquireWakeLock();
  try {
    const last = await client.run(experiment, options, (event) => {
      if (event.kind === "record") show(event.record);
      if (event.kind === "restart") {
        if (isWaitingForSpace()) paused.value = false;
        recoveryNotice.value = { kind: "restart", text: restartMessage(event.restart) };
      }
      if (event.kind === "full") {
        recoveryNotice.value = { kind: "full", file: event.file, waiting: true };
        paused.value = true;
      }
      activeRun.value = { id, progress: formatProgress(event) };
    });
    show(last);
  } catch (error) {
    // The view that started the run shows the error, if that view is still open.
    if (activeRun.value.id === null && routeToHash(route.value) === from) throw error;
    showGlobalError(error);
  } finally {
    activeRun.value = null;
    paused.value = false;
    const notice = recoveryNotice.peek();
    recoveryNotice.value = notice?.kind === "full" && notice.file ? { ...notice, waiting: false } : null;
    releaseWakeLock();
    void refreshDownloads().catch(showGlobalError);
    void service.datasets.list().then((stored) => (datasets.value = stored), showGlobalError);
  }
}

export function resumeRun({ experiment, id }: RunRecord): Promise<void> {
  return startRun(experiment, { resumes: id });
}

export function setPaused(value: boolean): void {
  paused.value = value;
  if (!value && recoveryNotice.value?.kind === "full") recoveryNotice.value = null;
  client.setPaused(value);
  releaseWakeLock();
  if (!value) releaseWakeLock = acquireWakeLock();
}

export function isWaitingForSpace(): boolean {
  return recoveryNotice.value?.kind === "full" && recoveryNotice.value.waiting;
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
  if (typeof record === "string") return void (location.hash = record);
  runs.value = [record, ...(runs.value ?? [])];
  location.hash = routeToHash({ view: "run", id: record.id });
}

export async function deleteRun({ id }: RunRecord): Promise<void> {
  await service.runs.remove(id);
  runs.value = runs.value?.filter((run) => run.id !== id) ?? null;
}

/** A stored run keeps the status "running" if its tab was closed. */
export function describeStatus(record: RunRecord): string {
  if (record.status !== "running" || activeRun.value?.id === record.id) return record.status;
  return runsInOtherTabs.value.includes(record.id) ? "under way in another tab" : "interrupted";
}

/** Resuming needs the answer cache, which holds nothing for a run opened from a file. */
export function canResume({ id, status, opened }: RunRecord): boolean {
  return status !== "finished" && !opened && activeRun.value?.id !== id && !runsInOtherTabs.value.includes(id);
}
