// Loads the datasets that the draft names for its questions and its examples.
import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { InputError, messageOf } from "../../core/errors.ts";
import { AmbiguousDataError, type Findings } from "../../datasets/errors.ts";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { HUB_PREFIX, isHubId, sourceKind, parseSource, sourceOfFile } from "../../datasets/sources/parse-source.ts";
import type { DatasetRole } from "../../datasets/sources/splits.ts";
import { isPractice } from "../../engines/catalogue/built-in-models.ts";
import { modelIds } from "./draft-models.ts";
import { type DatasetDraft, draft, updateDraft } from "./draft.ts";
import { datasets, service, showGlobalError } from "./library.ts";

export type DatasetState =
  | { kind: "none" }
  | { kind: "loading"; text: string; fraction: number | null }
  | { kind: "ready"; summary: DatasetSummary }
  | { kind: "ambiguous"; problem: string; findings: Findings }
  | { kind: "failed"; problem: string };

/** One of the draft's datasets, and its loading state. */
export class DatasetChoice {
  readonly role: DatasetRole;
  /** The draft's entry. Null where nothing is chosen. */
  readonly wanted: ReadonlySignal<DatasetDraft | null>;
  readonly state = computed((): DatasetState => {
    const state = this.#state.value;
    if (state.kind !== "ready") return state;
    const { source, pin } = state.summary.reference;
    const isDeleted = sourceKind(source) === "file" && !datasets.value.some(({ reference }) => reference.pin === pin);
    return isDeleted ? fileIsGone(source) : state;
  });
  readonly #setWanted: (entry: DatasetDraft | null) => void;
  readonly #state = signal<DatasetState>({ kind: "none" });
  /** What `#state` describes. `files` is empty unless the user has picked files since the page was loaded. */
  #request: { reference: DatasetReference | null; files: File[] } = { reference: null, files: [] };
  /** A dataset that this choice was the first to store. Reading its source another way replaces it in storage. */
  #provisional: DatasetSummary["reference"] | null = null;

  constructor(role: DatasetRole, getWanted: () => DatasetDraft | null, setWanted: (to: DatasetDraft | null) => void) {
    this.role = role;
    this.wanted = computed(getWanted);
    this.#setWanted = setWanted;
  }

  get summary(): DatasetSummary | null {
    return this.state.value.kind === "ready" ? this.state.value.summary : null;
  }

  /** False for a file picked in an earlier visit: its questions are stored, but the file is not. */
  get canReread(): boolean {
    const { reference, files } = this.#request;
    return reference !== null && (files.length > 0 || sourceKind(reference.source) !== "file");
  }

  /** From now on, loads the dataset whenever the draft names another, as after picking a preset. */
  watch(): void {
    effect(() => {
      const reference = referenceOf(this.wanted.value);
      if (JSON.stringify(reference) === JSON.stringify(this.#request.reference)) return;
      this.#provisional = null;
      untracked(() => void this.#load(reference, []));
    });
  }

  /** Resolves to whether the dataset is ready and still chosen. */
  open(reference: DatasetReference, files: File[] = []): Promise<boolean> {
    this.#provisional = null;
    return this.#choose(reference, files);
  }

  /** Returns to the default. */
  clear(): void {
    this.#setWanted(null);
  }

  openFiles(files: File[]): void {
    const [first, ...others] = files.sort((a, b) => a.name.localeCompare(b.name));
    if (!first) return;
    const [folder] = first.webkitRelativePath.split("/");
    const name = folder || (others.length > 0 ? `${first.name} and others` : first.name);
    void this.open({ source: sourceOfFile(name), pin: null }, files);
  }

  /** An address, a Hugging Face dataset or a name in the catalogue, as typed. Rejects if it is none of these. */
  async openTyped(text: string): Promise<boolean> {
    const named = parseSource(isHubId(text.split(":")[0] ?? "") ? HUB_PREFIX + text : text);
    if (sourceKind(named.source) === "file")
      throw new InputError(`"${text}" is neither an address (https://…) nor a Hugging Face dataset (owner/name).`);
    return this.open({ ...named, pin: null });
  }

  /** Reads the same source with another config, split, mapping or classes. */
  async reread(changes: Pick<DatasetReference, "config" | "split" | "mapping" | "classes">): Promise<boolean> {
    const { reference, files } = this.#request;
    return reference !== null && this.#choose({ ...reference, ...changes, pin: null }, files);
  }

  async #choose(reference: DatasetReference, files: File[]): Promise<boolean> {
    // In this order, so that `watch` finds the dataset loading already.
    const loading = this.#load(referenceOf(reference), files);
    const request = this.#request;
    this.#setWanted(reference);
    await loading;
    return this.#request === request && this.summary !== null;
  }

  async #load(reference: DatasetReference | null, files: File[]): Promise<void> {
    const request = (this.#request = { reference, files });
    const show = (state: DatasetState): void => {
      if (this.#request === request && this.#state.value.kind === "loading") this.#state.value = state;
    };
    const stored = reference?.pin && datasets.value.find((summary) => isSameDataset(summary.reference, reference));
    if (!reference || stored || (reference.pin === null && !this.canReread)) {
      service.datasets.cancelAdd(this.role).catch(showGlobalError);
      if (stored) this.#state.value = { kind: "ready", summary: stored };
      else this.#state.value = reference ? fileIsGone(reference.source) : { kind: "none" };
      return;
    }
    this.#state.value = { kind: "loading", text: `Opening ${reference.source}`, fraction: null };
    try {
      const summary = await service.datasets.add({ reference, role: this.role, files }, (text, fraction) =>
        show({ kind: "loading", text, fraction }),
      );
      if (this.#request === request) await this.#replaceProvisional(summary.reference);
      datasets.value = await service.datasets.list();
      // A catalogue dataset stays as requested, so that its name matches the command's.
      if (this.#request === request && reference.pin === null && sourceKind(reference.source) !== "catalogue") {
        request.reference = referenceOf(summary.reference);
        this.#setWanted({ ...this.wanted.value, ...summary.reference });
      }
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
    const inUse = [questions, examples].some((choice) => choice.summary?.reference.pin === earlier?.pin);
    if (isSamePart && !inUse) await service.datasets.remove(earlier);
  }
}

export const questions = new DatasetChoice(
  "questions",
  // The practice model knows only the practice dataset, which says nothing about any other model.
  () => draft.value.questions ?? { source: isPractice(modelIds.value[0] ?? "") ? "practice" : "sample", pin: null },
  (entry) =>
    updateDraft({
      questions: entry,
      moreDatasets: draft.value.moreDatasets.filter((other) => !isSameDataset(other, entry)),
    }),
);
export const examples = new DatasetChoice(
  "demos",
  () => draft.value.examples,
  (entry) => updateDraft({ examples: entry }),
);

export const datasetsAreReady = computed(
  () => questions.state.value.kind === "ready" && ["ready", "none"].includes(examples.state.value.kind),
);

/** A catalogue dataset without a pin stands for any copy of it. */
export function isSameDataset(a: DatasetReference, b: DatasetReference | null): boolean {
  if (a.source !== b?.source || a.config !== b.config) return false;
  return (a.pin === b.pin && a.split === b.split) || (sourceKind(a.source) === "catalogue" && !(a.pin && b.pin));
}

/** Only the keys that decide which questions are read, in a fixed order. */
function referenceOf(entry: DatasetReference | null): DatasetReference | null {
  if (!entry) return null;
  const { source, pin, config, split, mapping, classes } = entry;
  return {
    source,
    pin,
    ...(config && { config }),
    ...(split && { split }),
    ...(mapping && { mapping }),
    ...(classes && { classes }),
  };
}

function fileIsGone(source: string): DatasetState {
  return { kind: "failed", problem: `The questions of "${source}" are not in this browser. Open that file again.` };
}
