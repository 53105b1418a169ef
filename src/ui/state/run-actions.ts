// Starts, pauses, stops, exports, opens, names and deletes runs.
import { signal } from "@preact/signals";
import type { ExportFormat, ExportOptions } from "../../exports/formats.ts";
import { isOutOfSpace } from "../../io/out-of-space.ts";
import { saveFile } from "../../io/save-file.ts";
import { restartMessage } from "../../recovery/restart-messages.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { RunOptions } from "../../session/context.ts";
import type { Progress } from "../../session/progress-text.ts";
import { requestConsent } from "../model-server/request-consent.ts";
import { draft, updateDraft } from "./draft.ts";
import { announceChange } from "./library-changes.ts";
import { client, globalError, refreshLibrary, runNames, runs, service, showGlobalError } from "./library.ts";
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
  | { kind: "full"; file: Blob | null; wasCleared: boolean; waiting: boolean; run: string | null };

export const recoveryNotice = signal<RecoveryNotice | null>(null);

const SO_FAR_FILE = "winnow-so-far.json";

let releaseWakeLock = (): void => undefined;

/** Opens the run's view once the run has begun. Rejects if it cannot begin. `allowed` are servers that need no consent. */
export async function startRun(given: unknown, options: RunOptions, allowed?: string[]): Promise<void> {
  const { createProgressFormatter } = await import("../../session/progress-text.ts");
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
        recoveryNotice.value = { ...event, waiting: true, run: id };
        if (event.wasCleared) void Promise.allSettled([refreshLibrary(id), refreshDownloads()]);
        paused.value = true;
        // The progress bar stays where it was.
        if (activeRun.value?.progress) return;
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
    announceChange();
    void refreshDownloads().catch(showGlobalError);
    // If storage is full, the notice says so.
    void refreshLibrary(id).catch((error: unknown) => isOutOfSpace(error) || showGlobalError(error));
  }
}

export function resumeRun({ experiment, id }: RunRecord): Promise<void> {
  return startRun(experiment, { resumes: id, mustBeStored: true });
}

export function setPaused(value: boolean): void {
  paused.value = value;
  if (!value && recoveryNotice.value?.kind === "full") recoveryNotice.value = null;
  client.setPaused(value);
  releaseWakeLock();
  if (!value) releaseWakeLock = acquireWakeLock();
}

function isWaitingForSpace(): boolean {
  return recoveryNotice.value?.kind === "full" && recoveryNotice.value.waiting;
}

/** Models, sets and answers may not be deleted during a run, unless the run is paused because storage is full. */
export function canDelete(): boolean {
  return activeRun.value === null || isWaitingForSpace();
}

export function stopRun(): void {
  client.stop();
}

export async function exportRun(id: string, format: ExportFormat = "run", options: ExportOptions = {}): Promise<void> {
  const notice = recoveryNotice.value;
  // What is stored of such a run is behind, and may be unreadable.
  const unstored = notice?.kind === "full" && notice.run === id ? notice.file : null;
  if (unstored && format !== "run")
    throw new Error("Until this run can be stored again, it can be exported only as a run file.");
  const { path, content } = unstored
    ? { path: SO_FAR_FILE, content: unstored }
    : await service.runFiles.exportAs(id, format, options);
  const name = runNames.value.get(id);
  saveFile(content, name === undefined ? path : `${name} ${path}`);
}

export async function openRunFile(file: File): Promise<void> {
  const record = await service.runFiles.open(file);
  if (typeof record === "string") return void (location.hash = record);
  runs.value = [record, ...(runs.value ?? [])];
  announceChange();
  location.hash = routeToHash({ view: "run", id: record.id });
}

/** An empty name gives the run its usual title back. */
export async function renameRun(id: string, name: string): Promise<void> {
  await service.runs.rename(id, name);
  runNames.value = await service.runs.names();
  announceChange();
}

export async function deleteRun(id: string): Promise<void> {
  await service.runs.remove(id);
  runs.value = runs.value?.filter((run) => run.id !== id) ?? null;
  announceChange();
}

/** A stored run keeps the status "running" if its tab was closed. */
export function describeStatus(record: RunRecord): string {
  if (record.status !== "running") return record.status;
  if (activeRun.value?.id === record.id) return paused.value ? "paused" : "running";
  return runsInOtherTabs.value.includes(record.id) ? "under way in another tab" : "interrupted";
}

/** Resuming needs the answer cache, which holds nothing for a run opened from a file. */
export function canResume({ id, status, opened }: RunRecord): boolean {
  return status !== "finished" && !opened && activeRun.value?.id !== id && !runsInOtherTabs.value.includes(id);
}
