import { signal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";
import { AmbiguousDataError, type Findings } from "../../datasets/errors.ts";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { HUB_PREFIX, isHubId, sourceKind, parseSource, sourceOfFile } from "../../datasets/sources/parse-source.ts";
import type { DatasetRole } from "../../datasets/sources/splits.ts";
import type { DataRequest } from "../../worker/service/datasets.ts";
import { datasets, service, showGlobalError } from "./library.ts";

export type DatasetState =
  | { kind: "none" }
  | { kind: "loading"; text: string; fraction: number | null }
  | { kind: "ready"; summary: DatasetSummary }
  | { kind: "ambiguous"; problem: string; findings: Findings }
  | { kind: "failed"; problem: string };

/** The dataset chosen for the questions or for the examples, and its loading state. */
export class DatasetChoice {
  readonly role: DatasetRole;
  /** Null where nothing is chosen. */
  readonly request = signal<DataRequest | null>(null);
  readonly state = signal<DatasetState>({ kind: "none" });
  /** A dataset that this choice was the first to store. Reading its source another way replaces it in storage. */
  #provisional: DatasetSummary["reference"] | null = null;

  constructor(role: DatasetRole) {
    this.role = role;
  }

  get reference(): DatasetReference | null {
    return this.state.value.kind === "ready" ? this.state.value.summary.reference : null;
  }

  /** The experiment's entry. A catalogue dataset stays as requested, so that its name matches the command's. */
  get spec(): DatasetReference | null {
    const requested = this.request.value?.reference ?? null;
    return requested && sourceKind(requested.source) === "catalogue" ? requested : this.reference;
  }

  /** False for a file picked in an earlier visit: its questions are stored, but the file is not. */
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
    this.#set(null, {
      kind: "failed",
      problem: `"${text}" is neither an address (https://…) nor a Hugging Face dataset (owner/name).`,
    });
  }

  open(reference: DatasetReference, files: File[] = []): void {
    this.#provisional = null;
    void this.#load({ reference, role: this.role, files });
  }

  /** Reads the same source with another config, split or mapping. */
  reread(changes: Pick<DatasetReference, "config" | "split" | "mapping">): void {
    const request = this.request.value;
    if (request) void this.#load({ ...request, reference: { ...request.reference, ...changes, pin: null } });
  }

  selectStored(summary: DatasetSummary): void {
    this.#set({ reference: summary.reference, role: this.role, files: [] }, { kind: "ready", summary });
  }

  clear(): void {
    this.#set(null, { kind: "none" });
  }

  #set(request: DataRequest | null, state: DatasetState): void {
    service.datasets.cancelAdd(this.role).catch(showGlobalError);
    this.#provisional = null;
    this.request.value = request;
    this.state.value = state;
  }

  async #load(request: DataRequest): Promise<void> {
    const show = (state: DatasetState): void => {
      if (this.request.value === request && this.state.value.kind === "loading") this.state.value = state;
    };
    this.request.value = request;
    this.state.value = { kind: "loading", text: `Opening ${request.reference.source}`, fraction: null };
    try {
      const summary = await service.datasets.add(request, (text, fraction) =>
        show({ kind: "loading", text, fraction }),
      );
      if (this.request.value === request) await this.#replaceProvisional(summary.reference);
      datasets.value = await service.datasets.list();
      show({ kind: "ready", summary });
    } catch (error) {
      if (error instanceof AmbiguousDataError)
        show({ kind: "ambiguous", problem: error.problem, findings: error.findings });
      else show({ kind: "failed", problem: messageOf(error) });
    }
  }

  async #replaceProvisional(reference: DatasetSummary["reference"]): Promise<void> {
    const earlier = this.#provisional;
    if (earlier?.pin === reference.pin) return;
    const isNew = !datasets.value.some((stored) => stored.reference.pin === reference.pin);
    this.#provisional = isNew ? reference : null;
    const isSamePart = earlier && earlier.config === reference.config && earlier.split === reference.split;
    const inUse = [questions, examples].some((choice) => choice.reference?.pin === earlier?.pin);
    if (isSamePart && !inUse) await service.datasets.remove(earlier);
  }
}

export const questions = new DatasetChoice("questions");
export const examples = new DatasetChoice("demos");
