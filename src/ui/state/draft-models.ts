// The draft's models as catalogue entries, and whether this browser can run them.
import { computed } from "@preact/signals";
import { createUnopenedEntry } from "../../engines/catalogue/custom-models.ts";
import { findGgufVariant } from "../../engines/catalogue/gguf-models.ts";
import { findF32Variant, findGpuProblem } from "../../engines/catalogue/gpu-requirements.ts";
import { isUnopened, type ModelEntry } from "../../engines/catalogue/model-entry.ts";
import { isCustomName } from "../../engines/custom-model-source.ts";
import { isGgufName, PRACTICE_GGUF } from "../../engines/gguf-name.ts";
import { draft, updateDraft } from "./draft.ts";
import { gpu, gpuProblem, hasRealGpu, models } from "./library.ts";
import { isServerId, serverModelEntry } from "./server-models.ts";

/** The default on a real GPU: the smallest official model that is accurate enough for a useful comparison. */
const DEFAULT_MODELS = ["Llama-3.2-1B-Instruct-q4f16_1-MLC", "Llama-3.2-1B-Instruct-q4f32_1-MLC"];

/** The draft's models, or else this browser's default. */
export const modelIds = computed(() => {
  if (draft.value.models.length > 0) return draft.value.models;
  if (gpuProblem.value !== null) return [PRACTICE_GGUF];
  const real = hasRealGpu() ? DEFAULT_MODELS.map(findModel) : [];
  return [real.find((model) => model && whyUnusable(model) === null)?.name ?? "practice"];
});

/** The first model, which the picker shows. */
export const chosenModel = computed(() => findModel(modelIds.value[0] ?? ""));

/** The first model, if it can run. */
export const usableModel = computed(() => (canRun(chosenModel.value) ? chosenModel.value : undefined));

/** The first custom model of the draft whose files are not in this browser. */
export const missingCustomModel = computed(() =>
  modelIds.value.map(findModel).find((model) => model && isUnopened(model)),
);

export function findModel(id: string): ModelEntry | undefined {
  if (isServerId(id)) return serverModelEntry(id);
  return models.value.find(({ name }) => name === id) ?? (isCustomName(id) ? createUnopenedEntry(id) : undefined);
}

/** Replaces the first model. */
export function chooseModel(id: string): void {
  setModels([id, ...draft.value.models.slice(1).filter((other) => other !== id)]);
}

/** Also forgets any other server that was never given an address. */
export function setModels(ids: string[]): void {
  const servers = Object.entries(draft.value.servers).filter(([id, { address }]) => address || ids.includes(id));
  updateDraft({ models: ids, servers: Object.fromEntries(servers) });
}

export function canRun(model: ModelEntry | undefined): boolean {
  if (model === undefined || whyUnusable(model) !== null) return false;
  // A page that is not secure can store no model.
  return gpu.value !== null || isServerId(model.name) || (isGgufName(model.name) && isSecureContext);
}

export function whyUnusable(model: ModelEntry): string | null {
  if (isUnopened(model))
    return `${model.name} is not in this browser. Load it, or choose its ${isGgufName(model.name) ? "file" : "folder"}.`;
  const isProbed = gpu.value !== null || gpuProblem.value !== null;
  if (!isProbed || isServerId(model.name)) return null;
  const found = findGpuProblem(model, gpu.value, findF32Variant(model, models.value));
  return found && `${found.problem} ${found.advice}`;
}

/** The model's 32-bit variant if this GPU needs that, or its GGUF variant if there is no WebGPU. */
export function neededVariant(model: ModelEntry | undefined): ModelEntry | undefined {
  if (model && gpuProblem.value !== null) return findGgufVariant(model.name);
  return model?.f16 && gpu.value?.f16 === false ? findF32Variant(model, models.value) : undefined;
}
