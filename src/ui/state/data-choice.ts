import { signal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";
import type { DatasetReference } from "../../datasets/dataset.ts";
import { AmbiguousDataError, type Findings } from "../../datasets/errors.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { HUB_PREFIX, isHubId, sourceKind, parseSource, sourceOfFile } from "../../datasets/sources/parse-source.ts";
import type { DatasetRole } from "../../datasets/sources/splits.ts";
import type { DataRequest } from "../../worker/service/datasets.ts";
import { datasets, service, showProblem } from "./library.ts";

export type DataState =
  | { kind: "none" }
  | { kind: "loading"; text: string; fraction: number | null }
  | { kind: "ready"; summary: DatasetSummary }
  | { kind: "unsettled"; problem: string; findings: Findings }
  | { kind: "failed"; problem: string };

/** The set that is chosen for the questions, or for the examples, and how far it has come. */
export class DataChoice {
  readonly role: DatasetRole;
  /** Null where nothing is chosen. */
  readonly request = signal<DataRequest | null>(null);
  readonly state = signal<DataState>({ kind: "none" });
  /** Stored by this choice and by nothing before it, so that reading the same source another way replaces it. */
  #trial: DatasetSummary["reference"] | null = null;

  constructor(role: DatasetRole) {
    this.role = role;
  }

  get reference(): DatasetReference | null {
    return this.state.value.kind === "ready" ? this.state.value.summary.reference : null;
  }

  /** For the experiment. A catalogued set goes by what was asked for, so that it is named as the command names it. */
  get wanted(): DatasetReference | null {
    const asked = this.request.value?.reference ?? null;
    return asked && sourceKind(asked.source) === "catalogue" ? asked : this.reference;
  }

  /** A stored file's questions are kept, but not the file. */
  get canReread(): boolean {
    const request = this.request.value;
    return request !== null && (request.files.length > 0 || sourceKind(request.reference.source) !== "file");
  }

  openFiles(files: File[]): void {
    const [first, ...others] = files.sort((a, b) => a.name.localeCompare(b.name));
    if (!first) return;
    const [folder] = first.webkitRelativePath.split("/");
    const name = folder || (others.length > 0 ? `${first.name} and others` : first.name);
    this.open({ source: sourceOfFile(name), pin: null }, files);
  }

  /** An address, a Hugging Face dataset or a name in the catalogue, as typed. */
  openTyped(typed: string): void {
    const text = typed.trim();
    const named = parseSource(isHubId(text.split(":")[0] ?? "") ? HUB_PREFIX + text : text);
    if (sourceKind(named.source) !== "file") {
      this.open({ ...named, pin: null });
      return;
    }
    this.#settle(null, {
      kind: "failed",
      problem: `"${text}" is neither an address (https://…) nor a Hugging Face dataset (owner/name).`,
    });
  }

  open(reference: DatasetReference, files: File[] = []): void {
    this.#trial = null;
    void this.#load({ reference, role: this.role, files });
  }

  /** The same source, read another way. */
  reread(changes: Pick<DatasetReference, "config" | "split" | "mapping">): void {
    const request = this.request.value;
    if (request) void this.#load({ ...request, reference: { ...request.reference, ...changes, pin: null } });
  }

  useStored(summary: DatasetSummary): void {
    this.#settle({ reference: summary.reference, role: this.role, files: [] }, { kind: "ready", summary });
  }

  clear(): void {
    this.#settle(null, { kind: "none" });
  }

  #settle(request: DataRequest | null, state: DataState): void {
    service.datasets.cancelAdd(this.role).catch(showProblem);
    this.#trial = null;
    this.request.value = request;
    this.state.value = state;
  }

  async #load(request: DataRequest): Promise<void> {
    const show = (state: DataState): void => {
      if (this.request.value === request && this.state.value.kind === "loading") this.state.value = state;
    };
    this.request.value = request;
    this.state.value = { kind: "loading", text: `Opening ${request.reference.source}`, fraction: null };
    try {
      const summary = await service.datasets.add(request, (text, fraction) =>
        show({ kind: "loading", text, fraction }),
      );
      if (this.request.value === request) await this.#replaceTrial(summary.reference);
      datasets.value = await service.datasets.list();
      show({ kind: "ready", summary });
    } catch (error) {
      if (error instanceof AmbiguousDataError)
        show({ kind: "unsettled", problem: error.problem, findings: error.findings });
      else show({ kind: "failed", problem: messageOf(error) });
    }
  }

  async #replaceTrial(reference: DatasetSummary["reference"]): Promise<void> {
    const earlier = this.#trial;
    if (earlier?.pin === reference.pin) return;
    const isNew = !datasets.value.some((stored) => stored.reference.pin === reference.pin);
    this.#trial = isNew ? reference : null;
    const isSamePart = earlier && earlier.config === reference.config && earlier.split === reference.split;
    const inUse = [questions, examples].some((choice) => choice.reference?.pin === earlier?.pin);
    if (isSamePart && !inUse) await service.datasets.remove(earlier);
  }
}

export const questions = new DataChoice("questions");
export const examples = new DataChoice("demos");
