// The experiment that the form is building. It is kept outside the form, so that it survives a change of view.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { createUnopenedEntry } from "../../engines/catalogue/custom-models.ts";
import { findF32Variant, findGpuProblem } from "../../engines/catalogue/gpu-requirements.ts";
import type { ModelEntry } from "../../engines/catalogue/model-entry.ts";
import { isCustomName } from "../../engines/custom-model-source.ts";
import { isServed } from "../../engines/servers/access.ts";
import { hasOwnDemos, withoutPin } from "../../experiment/reselect-source.ts";
import { type DatasetSpec, type Experiment, parseExperiment } from "../../experiment/schema.ts";
import { SETTING_KEYS, type SettingKey, SETTINGS } from "../../experiment/settings.ts";
import { presetNamed, type Size } from "../../presets/registry.ts";
import type { DataRequest } from "../../worker/service/datasets.ts";
import { examples, questions } from "./dataset-choice.ts";
import { gpu, models } from "./library.ts";
import { serverModels, serverModelEntry, findServerModel } from "./server-models.ts";

/** The default on a real GPU: the smallest official model that is accurate enough for a useful comparison. */
const DEFAULT_MODELS = ["Llama-3.2-1B-Instruct-q4f16_1-MLC", "Llama-3.2-1B-Instruct-q4f32_1-MLC"];

/** A method with its reading and settings, not yet validated. */
export type MethodDraft = { name: string; reading: string } & Record<string, unknown>;

/** A setting as its field holds it. A list is text, and an empty number field is null. */
type FieldValue<Value> = Value extends number ? number | null : Value extends string | unknown[] ? string : Value;
export type Settings = { [Key in SettingKey]: FieldValue<Experiment[Key]> } & Pick<Experiment, "preset">;

const quick = parseExperiment(presetNamed("quick").experiment("laptop"));

export const draft = {
  /** Empty until the user or a preset picks a model. */
  models: signal<string[]>([]),
  /** The pickers choose the first dataset. These are its other keys, which apply until another dataset is picked. */
  firstDataset: signal<Partial<DatasetSpec>>({}),
  moreDatasets: signal<DatasetSpec[]>([]),
  skipReferring: signal<boolean | null>(null),
  methods: signal<MethodDraft[]>(quick.methods),
  settings: signal(toFieldValues(quick)),
  size: signal<Size>("laptop"),
  /** The id of the run that is being extended. */
  extends: signal<string | undefined>(undefined),
  /** Incremented when the whole draft is replaced. The form uses it as a key, to reset its uncontrolled fields. */
  loadCount: signal(0),
  /** Whether the user has changed anything. */
  touched: signal(false),
};

export const chosenModel = computed<ModelEntry | undefined>(() => {
  const [first] = draft.models.value;
  if (first !== undefined) return findModel(first);
  const real = gpu.value && !gpu.value.software ? DEFAULT_MODELS.map(findModel) : [];
  return real.find((model) => model && whyUnusable(model) === null) ?? findModel("practice");
});

/** The chosen model, if it can run: on its server, or on this GPU. */
export const usableModel = computed(() => {
  const model = chosenModel.value;
  return model && (gpu.value || findServerModel(model.name)) && whyUnusable(model) === null ? model : undefined;
});

export const datasetsAreReady = computed(
  () => questions.state.value.kind === "ready" && ["ready", "none"].includes(examples.state.value.kind),
);

/** A stored run lists its dataset's own examples as if chosen by hand. They are cleared if the dataset changes. */
let ownExamples: DataRequest | null = null;
effect(() => {
  const { source, config } = questions.request.value?.reference ?? {};
  untracked(() => {
    if (!ownExamples || examples.request.value !== ownExamples) return;
    if (source !== ownExamples.reference.source || config !== ownExamples.reference.config) examples.clear();
  });
});

function findModel(name: string): ModelEntry | undefined {
  if (findServerModel(name)) return serverModelEntry(name);
  return (
    models.value.find((model) => model.name === name) ?? (isCustomName(name) ? createUnopenedEntry(name) : undefined)
  );
}

export function chooseModel(name: string): void {
  draft.models.value = [name, ...draft.models.value.slice(1).filter((other) => other !== name)];
}

/** The first chosen custom model whose files are not in this browser. */
export const missingCustomModel = computed(() =>
  draft.models.value.map(findModel).find((model) => model?.family === "custom" && !model.custom),
);

export function whyUnusable(model: ModelEntry): string | null {
  if (model.family === "custom" && !model.custom)
    return `${model.name} is not in this browser. Load it, or choose its folder.`;
  if (findServerModel(model.name)) return null;
  const found = gpu.value && findGpuProblem(model, gpu.value, findF32Variant(model, models.value));
  return found && `${found.problem} ${found.advice}`;
}

export function changeSettings(changes: Partial<Settings>): void {
  draft.settings.value = { ...draft.settings.value, ...changes };
  if (changes.instruction === undefined) return;
  // A dataset's own instruction would otherwise override the typed one.
  draft.firstDataset.value = { ...draft.firstDataset.value, instruction: null };
  draft.moreDatasets.value = draft.moreDatasets.value.map((dataset) => ({ ...dataset, instruction: null }));
}

export function loadPreset(name: string, size: Size): void {
  const given = presetNamed(name).experiment(size);
  const experiment = parseExperiment(given);
  const runnable = (model: ModelEntry | undefined): string | undefined =>
    model?.f16 && gpu.value?.f16 === false ? findF32Variant(model, models.value)?.name : undefined;
  experiment.models = experiment.models.map(({ name }) => ({ name: runnable(findModel(name)) ?? name, pin: null }));
  draft.size.value = size;
  loadExperiment(experiment, { models: "models" in given, datasets: "datasets" in given });
}

/** `parts` says whether the experiment's models and datasets replace those already chosen. */
export function loadExperiment(experiment: Experiment, parts = { models: true, datasets: true }): void {
  const [first, ...others] = experiment.datasets;
  batch(() => {
    if (parts.models) serverModels.value = experiment.models.filter(isServed).map(withoutPin);
    if (parts.models) draft.models.value = experiment.models.map(({ name }) => name);
    else draft.models.value = draft.models.value.slice(0, 1);
    draft.moreDatasets.value = parts.datasets ? others : [];
    draft.methods.value = experiment.methods;
    draft.settings.value = toFieldValues(experiment);
    draft.extends.value = undefined;
    draft.loadCount.value++;
    draft.touched.value = true;
    if (!first) return;

    const { name, shuffle, instruction, skipReferring, demos, ...reference } = first;
    draft.skipReferring.value = skipReferring;
    if (!parts.datasets) return;
    const { source, pin, config, split } = reference;
    draft.firstDataset.value = { source, pin, config, split, name, shuffle, instruction };
    questions.open(reference);
    if (demos) examples.open(demos);
    else examples.clear();
    ownExamples = hasOwnDemos(first) ? examples.request.value : null;
  });
}

/** Not validated here: starting the run reports any bad value by name. */
export function draftExperiment(): object {
  const [spec, extraKeys] = [questions.spec, draft.firstDataset.value];
  const isSameDataset = (["source", "pin", "config", "split"] as const).every((key) => spec?.[key] === extraKeys[key]);
  const datasets = [{ ...(isSameDataset && extraKeys), ...spec, demos: examples.spec }, ...draft.moreDatasets.value];
  return {
    ...Object.fromEntries(SETTING_KEYS.map((key) => [key, readField(key)])),
    preset: draft.settings.value.preset,
    models: [chosenModel.value?.name, ...draft.models.value.slice(1)].map((name) => findServerModel(name) ?? name),
    datasets: datasets.map((dataset) => ({ ...dataset, skipReferring: draft.skipReferring.value })),
    methods: draft.methods.value,
  };
}

/** The draft with custom models pinned as they were added. Only a run checks whether their files have changed. */
export function experimentToEstimate(): object {
  const experiment = draftExperiment() as { models: unknown[] };
  const pinned = (spec: unknown): unknown => {
    const own = typeof spec === "string" && findModel(spec)?.custom;
    return own ? { name: spec, pin: own.pin } : spec;
  };
  return { ...experiment, models: experiment.models.map(pinned) };
}

function toFieldValues(experiment: Experiment): Settings {
  const fields = SETTING_KEYS.map((key) => {
    const value = experiment[key];
    return [key, Array.isArray(value) ? value.join(", ") : value];
  });
  return { ...Object.fromEntries(fields), preset: experiment.preset } as Settings;
}

/** The setting's value for the experiment. Undefined selects its default. */
function readField(key: SettingKey): unknown {
  const value = draft.settings.value[key];
  const { input } = SETTINGS[key];
  if (input === "number-or-all") return value;
  if (input !== "list") return value === null || value === "" ? undefined : value;
  const parts = String(value)
    .split(/[\s,]+/)
    .filter(Boolean);
  // A signed number stays text, because it is a relative option count.
  return parts.length > 0 ? parts.map((part) => (/^\d+$/.test(part) ? Number(part) : part)) : undefined;
}
