import type { Measurement, Task } from "../benchmark/measurement.ts";
import type { DatasetReference } from "../datasets/dataset.ts";
import type { Network } from "../datasets/sources/fetch-file.ts";
import type { OpenedDataset, DatasetSummary } from "../datasets/sources/open-dataset.ts";
import type { DatasetRole } from "../datasets/sources/splits.ts";
import { type Findings, AmbiguousDataError } from "../datasets/errors.ts";
import { type ModelEntry, modelNamed, modelsOnOffer } from "../engines/catalogue.ts";
import type { Download } from "../engines/webllm/downloads/stored-models.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { Site } from "../io/download.ts";
import type { RunComparison } from "../results/compare/compare-runs.ts";
import type { ExportedFile, ExportFormat, ExportOptions } from "../exports/formats.ts";
import type { Disclosure, MadeLink } from "../links/make-link.ts";
import type { Reproduction } from "../links/reproduction.ts";
import type { NamedSet } from "../links/datasets.ts";
import type { Outlook } from "../estimate/estimate-text.ts";
import type { QuestionPage, Selection } from "../results/question-index.ts";
import { Store } from "../storage/store.ts";
import { importDataset } from "../session/find-dataset.ts";
import type { Columns, Explorer, OpenQuestion, Prompts } from "./explorer.ts";
import { Gate } from "../recovery/pause-controller.ts";
import type { LookOptions } from "../estimate/estimate-run.ts";
import { type Beat, Pulse } from "../recovery/heartbeat.ts";
import { holdForLife, withRun } from "../recovery/locks.ts";
import type { RunEvent, RunOptions } from "../session/run.ts";
import type { Ending } from "../recovery/supervisor.ts";

export interface DataRequest {
  reference: DatasetReference;
  role: DatasetRole;
  /** Empty unless the source is the user's files. */
  files: File[];
}

/** A set, or what the user has to settle before it is one. */
export type Imported = { summary: DatasetSummary } | { problem: string; findings: Findings };

/** All that the page can ask of a worker. What the first view does not need is loaded when it is asked for. */
export class Service {
  #opening: Promise<Store> | undefined;
  #exploring: Promise<Explorer> | undefined;
  readonly #stopping = new AbortController();
  readonly #gate = new Gate();
  readonly #pulse = new Pulse();
  readonly #importing: Partial<Record<DatasetRole, AbortController>> = {};

  /** The name of a lock that is free only once this worker is dead. Null where there are no locks. */
  lifeLock(): Promise<string | null> {
    return holdForLife();
  }

  pulse(): Beat {
    return this.#pulse.read(this.#gate.waiting !== null);
  }

  listModels(): Promise<ModelEntry[]> {
    return modelsOnOffer();
  }

  async listDownloads(site: Site): Promise<Download[]> {
    return (await import("../engines/webllm/downloads/stored-models.ts")).listDownloads(await modelsOnOffer(), site);
  }

  async downloadModel(name: string, site: Site, onProgress: (bytes: number, total: number) => void): Promise<void> {
    await (await import("./models.ts")).downloadModel(name, { site }, onProgress);
  }

  /**
   * Opens weights of the user's own as they are now. `files` are a folder's that has just been chosen. Returns the
   * model's name, which has its quantisation if it got one by default.
   */
  async openModel(
    name: string,
    files: File[] | undefined,
    site: Site,
    onProgress: (bytes: number, total?: number) => void,
  ): Promise<string> {
    const { openOwnModel } = await import("../engines/webllm/custom-models/open.ts");
    return (await openOwnModel(name, null, { site, files, onProgress })).name;
  }

  async deleteModel(name: string, site: Site): Promise<void> {
    await (await import("../engines/webllm/downloads/stored-models.ts")).deleteDownload(await modelNamed(name), site);
  }

  /** A later call cancels an earlier one for the same role. */
  async importDataset(
    { reference, role, files }: DataRequest,
    site: Site,
    onProgress: Network["onProgress"],
  ): Promise<Imported> {
    this.cancelImport(role);
    const { signal } = (this.#importing[role] = new AbortController());
    try {
      return {
        summary: await importDataset(reference, role, files, { store: await this.#store(), site, signal, onProgress }),
      };
    } catch (error) {
      // Its class would not cross to the page.
      if (error instanceof AmbiguousDataError) return { problem: error.problem, findings: error.findings };
      throw error;
    }
  }

  cancelImport(role: DatasetRole): void {
    this.#importing[role]?.abort(new Error("It was cancelled."));
  }

  /** Stores a set that the command has read. */
  async adoptDataset(url: string): Promise<void> {
    await (await this.#store()).putDataset((await (await fetch(url)).json()) as OpenedDataset);
  }

  async listDatasets(): Promise<DatasetSummary[]> {
    return (await this.#store()).listDatasets();
  }

  async forgetDataset(reference: DatasetSummary["reference"]): Promise<boolean> {
    return (await this.#store()).forgetDataset(reference);
  }

  async listRuns(): Promise<RunRecord[]> {
    return (await this.#store()).listRuns();
  }

  async deleteRun(id: string): Promise<void> {
    const store = await this.#store();
    await withRun(id, () => store.deleteRun(id));
  }

  /** Records how a run ended, for a worker that could not. */
  async endRun(id: string, ending: Ending): Promise<RunRecord | undefined> {
    const store = await this.#store();
    return withRun(id, async () => {
      const stored = await store.getRecord(id);
      if (!stored || stored.status === "finished") return stored;
      const record = { ...stored, ...ending };
      await store.updateRun(record, []);
      return record;
    });
  }

  async exportAs(id: string, format: ExportFormat, options: ExportOptions, site: Site): Promise<ExportedFile> {
    const run = await (await import("./run-files.ts")).storedRunFile(await this.#store(), id);
    return (await import("./exports.ts")).downloadOf(run, format, options, site);
  }

  async openRunFile(file: File): Promise<RunRecord> {
    return (await import("./run-files.ts")).openRunFile(await this.#store(), file);
  }

  async compareRuns(ids: [string, string]): Promise<RunComparison> {
    return (await import("./run-files.ts")).compareStoredRuns(await this.#store(), ids);
  }

  async linkToRun(id: string, allowed: Disclosure, site: Site): Promise<MadeLink> {
    return (await import("./links.ts")).linkToRun(await this.#store(), id, allowed, site);
  }

  async adoptLink(hash: string): Promise<void> {
    await (await import("./links.ts")).adoptLink(await this.#store(), hash);
  }

  async supplySet(set: NamedSet, files: File[], site: Site): Promise<void> {
    await (await import("./links.ts")).supplySet(await this.#store(), set, files, site);
  }

  async offerStandIns(experiment: unknown): Promise<void> {
    await (await import("./links.ts")).offerStandIns(experiment);
  }

  async reproductionOf(id: string): Promise<Reproduction> {
    return (await import("./links.ts")).reproductionOf(await this.#store(), id);
  }

  async countAnswers(): Promise<number> {
    return (await this.#store()).answers.count();
  }

  async clearAnswers(): Promise<void> {
    await (await this.#store()).answers.clear();
  }

  async lookAhead(
    experiment: unknown,
    options: LookOptions,
    site: Site,
    onEvent: (event: RunEvent) => void,
  ): Promise<Outlook> {
    const context = { store: await this.#store(), site, signal: this.#stopping.signal, onEvent };
    return (await import("../estimate/estimate-run.ts")).lookAhead(experiment, options, context);
  }

  async measure(task: Task, site: Site, onEvent: (event: RunEvent) => void): Promise<Measurement> {
    return (await import("../benchmark/measure.ts")).measure(task, { site, signal: this.#stopping.signal, onEvent });
  }

  /** Once per worker. */
  async run(
    experiment: unknown,
    options: RunOptions,
    site: Site,
    onEvent: (event: RunEvent) => void,
  ): Promise<RunRecord> {
    const controls = { signal: this.#stopping.signal, gate: this.#gate, pulse: this.#pulse };
    const context = { store: await this.#store(), site, ...controls, onEvent };
    const { trial, largestChunk } = options;
    if (trial)
      return (await import("../session/single-question.ts")).runTrial(
        experiment as object,
        { trial, largestChunk },
        context,
      );
    return (await import("../session/run.ts")).runExperiment(experiment, options, context);
  }

  /** The run waits after the reply in flight, with its model loaded. */
  setPaused(paused: boolean): void {
    if (paused) this.#gate.close();
    else this.#gate.open();
  }

  /** The run ends after the GPU pass in flight, with everything so far stored. */
  stop(): void {
    this.#stopping.abort(new Error("The run was stopped before it began."));
    this.#gate.open();
  }

  async questionPage(columns: Columns, selection: Selection): Promise<QuestionPage> {
    return (await this.#explorer()).page(columns, selection);
  }

  async openQuestion(columns: Columns, position: number): Promise<OpenQuestion> {
    return (await this.#explorer()).question(columns, position);
  }

  async stepPrompts(columns: Columns, position: number, column: number, site: Site): Promise<Prompts> {
    return (await this.#explorer()).prompts(columns, position, column, site);
  }

  #explorer(): Promise<Explorer> {
    return (this.#exploring ??= import("./explorer.ts").then(
      async ({ Explorer }) => new Explorer(await this.#store()),
    ));
  }

  #store(): Promise<Store> {
    return (this.#opening ??= Store.open());
  }
}
