// Custom models (the user's own weights) as catalogue entries.
import { storedModelFolder, type CustomModel } from "../files/model-store.ts";
import { builtInModel } from "./built-in-models.ts";
import type { ModelEntry } from "./model-entry.ts";

/** A placeholder for a model that has not been opened, of which only the name is known. */
export function createUnopenedEntry(name: string): ModelEntry {
  return { name, title: name, family: "custom", folder: "", manifests: "", libraries: [], memoryMB: null, f16: false };
}

/** The entry has the GPU requirements of `base`, whose library it runs on. */
export function createCustomEntry(custom: CustomModel, base: ModelEntry): ModelEntry {
  const { name, pin, quantization } = custom;
  const folder = storedModelFolder(pin);
  // Noted in the run, so that the same revision can be requested after the branch moves.
  const commit = /\/resolve\/([0-9a-f]{40})\//.exec(custom.address ?? "")?.[1];
  const note = `${name} (content hash ${pin.slice(0, 12)}${commit ? `, commit ${commit}` : ""}) runs on the compiled model of ${base.name}.`;
  const described = builtInModel(name) ?? { title: name, family: "custom" as const, note };
  const { title, family } = described;
  return { ...base, name, title, family, note: described.note, folder, manifests: folder, quantization, custom };
}
