// The experiment that the form is building. It outlives the form, so that a visit to a run loses nothing.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { createUnopenedEntry } from "../../engines/catalogue/custom-models.ts";
import { findF32Variant, findGpuProblem } from "../../engines/catalogue/gpu-requirements.ts";
import type { ModelEntry } from "../../engines/catalogue/model-entry.ts";
import { isCustomName } from "../../engines/custom-source.ts";
import { isServed } from "../../engines/servers/access.ts";
import { type DatasetSpec, type Experiment, parseExperiment } from "../../experiment/schema.ts";
import { hasOwnDemos, withoutPin } from "../../experiment/pins.ts";
import { SETTING_KEYS, type SettingKey, SETTINGS } from "../../experiment/settings.ts";
import { presetNamed, type Size } from "../../presets/registry.ts";
import type { DataRequest } from "../../worker/service/datasets.ts";
import { examples, questions } from "./data-choice.ts";
import { gpu, models } from "./library.ts";
import { served, servedEntry, servedSpec } from "./served.ts";

/** The smallest official model that knows enough to be worth comparing on. */
const FIRST_CHOICES = ["Llama-3.2-1B-Instruct-q4f16_1-MLC", "Llama-3.2-1B-Instruct-q4f32_1-MLC"];

/** A method with its reading and settings, unchecked. */
export type MethodDraft = { name: string; reading: string } & Record<string, unknown>;

/** A setting as its field holds it. A list is text, and an empty number field is null. */
type FieldValue<Value> = Value extends number ? number | null : Value extends string | unknown[] ? string : Value;
export type Settings = { [Key in SettingKey]: FieldValue<Experiment[Key]> } & Pick<Experiment, "preset">;

const quick = parseExperiment(presetNamed("quick").experiment("laptop"));

export const draft = {
  /** Empty until the visitor, or a preset, picks one. */
  models: signal<string[]>([]),
  /** The first dataset is the pickers'. These are its other keys, for as long as its source stays. */
  firstDataset: signal<Partial<DatasetSpec>>({}),
  moreDatasets: signal<DatasetSpec[]>([]),
  skipReferring: signal<boolean | null>(null),
  methods: signal<MethodDraft[]>(quick.methods),
  settings: signal(settingsOf(quick)),
  size: signal<Size>("laptop"),
  /** The id of the run that is being extended. */
  extends: signal<string | undefined>(undefined),
  /** Counts the times that it was replaced whole, after which the fields are drawn afresh. */
  loads: signal(0),
  /** Whether the visitor has changed anything. */
  touched: signal(false),
};

export const chosenModel = computed<ModelEntry | undefined>(() => {
  const [first] = draft.models.value;
  if (first !== undefined) return modelCalled(first);
  const real = gpu.value && !gpu.value.software ? FIRST_CHOICES.map(modelCalled) : [];
  return real.find((model) => model && obstacleTo(model) === null) ?? modelCalled("practice");
});

export const dataIsReady = computed(
  () => questions.state.value.kind === "ready" && ["ready", "none"].includes(examples.state.value.kind),
);

/** A stored run names its set's own examples as if they had been chosen. They do not go with another set. */
let ownExamples: DataRequest | null = null;
effect(() => {
  const { source, config } = questions.request.value?.reference ?? {};
  untracked(() => {
    if (!ownExamples || examples.request.value !== ownExamples) return;
    if (source !== ownExamples.reference.source || config !== ownExamples.reference.config) examples.clear();
  });
});

export function modelCalled(name: string): ModelEntry | undefined {
  if (servedSpec(name)) return servedEntry(name);
  return (
    models.value.find((model) => model.name === name) ?? (isCustomName(name) ? createUnopenedEntry(name) : undefined)
  );
}

export function chooseModel(name: string): void {
  draft.models.value = [name, ...draft.models.value.slice(1).filter((other) => other !== name)];
}

/** The first of the chosen models that is the user's own, and not in this browser. */
export const unopenedModel = computed(() =>
  draft.models.value.map(modelCalled).find((model) => model?.family === "custom" && !model.custom),
);

export function obstacleTo(model: ModelEntry): string | null {
  if (model.family === "custom" && !model.custom)
    return `${model.name} is not in this browser. Load it, or choose its folder.`;
  if (servedSpec(model.name)) return null;
  const found = gpu.value && findGpuProblem(model, gpu.value, findF32Variant(model, models.value));
  return found && `${found.problem} ${found.advice}`;
}

export function changeSettings(changes: Partial<Settings>): void {
  draft.settings.value = { ...draft.settings.value, ...changes };
  if (changes.instruction === undefined) return;
  // A set's own instruction would otherwise override the one that is being typed.
  draft.firstDataset.value = { ...draft.firstDataset.value, instruction: null };
  draft.moreDatasets.value = draft.moreDatasets.value.map((dataset) => ({ ...dataset, instruction: null }));
}

export function loadPreset(name: string, size: Size): void {
  const given = presetNamed(name).experiment(size);
  const experiment = parseExperiment(given);
  const runnable = (model: ModelEntry | undefined): string | undefined =>
    model?.f16 && gpu.value?.f16 === false ? findF32Variant(model, models.value)?.name : undefined;
  experiment.models = experiment.models.map(({ name }) => ({ name: runnable(modelCalled(name)) ?? name, pin: null }));
  draft.size.value = size;
  loadExperiment(experiment, { models: "models" in given, datasets: "datasets" in given });
}

/** `parts` says whether its models and data are to replace those that are chosen. */
export function loadExperiment(experiment: Experiment, parts = { models: true, datasets: true }): void {
  const [first, ...others] = experiment.datasets;
  batch(() => {
    if (parts.models) served.value = experiment.models.filter(isServed).map(withoutPin);
    if (parts.models) draft.models.value = experiment.models.map(({ name }) => name);
    else draft.models.value = draft.models.value.slice(0, 1);
    draft.moreDatasets.value = parts.datasets ? others : [];
    draft.methods.value = experiment.methods;
    draft.settings.value = settingsOf(experiment);
    draft.extends.value = undefined;
    draft.loads.value++;
    draft.touched.value = true;
    if (!first) return;

    const { name, shuffle, instruction, skipReferring, demos, ...reference } = first;
    draft.skipReferring.value = skipReferring;
    if (!parts.datasets) return;
    draft.firstDataset.value = {
      source: reference.source,
      pin: reference.pin,
      config: reference.config,
      split: reference.split,
      name,
      shuffle,
      instruction,
    };
    questions.open(reference);
    if (demos) examples.open(demos);
    else examples.clear();
    ownExamples = hasOwnDemos(first) ? examples.request.value : null;
  });
}

/** Unchecked: it is refused by the name of a bad value. An empty field is left to its default. */
export function draftExperiment(): object {
  const [wanted, kept] = [questions.wanted, draft.firstDataset.value];
  const isSameSet = (["source", "pin", "config", "split"] as const).every((key) => wanted?.[key] === kept[key]);
  const datasets = [{ ...(isSameSet && kept), ...wanted, demos: examples.wanted }, ...draft.moreDatasets.value];
  return {
    ...Object.fromEntries(SETTING_KEYS.map((key) => [key, readField(key)])),
    preset: draft.settings.value.preset,
    models: [chosenModel.value?.name, ...draft.models.value.slice(1)].map((name) => servedSpec(name) ?? name),
    datasets: datasets.map((dataset) => ({ ...dataset, skipReferring: draft.skipReferring.value })),
    methods: draft.methods.value,
  };
}

/** A plan takes the user's own weights as they were opened. Only a run asks whether they have changed since. */
export function plannedExperiment(): object {
  const experiment = draftExperiment() as { models: unknown[] };
  const pinned = (spec: unknown): unknown => {
    const own = typeof spec === "string" && modelCalled(spec)?.custom;
    return own ? { name: spec, pin: own.pin } : spec;
  };
  return { ...experiment, models: experiment.models.map(pinned) };
}

function settingsOf(experiment: Experiment): Settings {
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
