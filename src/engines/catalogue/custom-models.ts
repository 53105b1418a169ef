// The user's own models as entries of the catalogue.
import { folderOnShelf, type CustomModel, shelvedModels } from "../files/model-store.ts";
import { builtInModel } from "./built-in-models.ts";
import type { ModelEntry } from "./model-entry.ts";
import { splitQuantization, withQuantization } from "../quantization.ts";

/** Stands for a model that has not been opened, of which only the name is known. */
export function createUnopenedEntry(name: string): ModelEntry {
  return { name, title: name, family: "custom", folder: "", manifests: "", libraries: [], memoryMB: null, f16: false };
}

/** It needs of the GPU whatever `base` does, whose library it runs on. */
export function createCustomEntry(custom: CustomModel, base: ModelEntry): ModelEntry {
  const { name, pin, quantization } = custom;
  const folder = folderOnShelf(pin);
  // So that a run says which revision to ask for once the branch has moved on.
  const commit = /\/resolve\/([0-9a-f]{40})\//.exec(custom.address ?? "")?.[1];
  const note = `${name} (content hash ${pin.slice(0, 12)}${commit ? `, commit ${commit}` : ""}) runs on the library of ${base.name}.`;
  const described = builtInModel(name) ?? { title: name, family: "custom" as const, note };
  const { title, family } = described;
  return { ...base, name, title, family, note: described.note, folder, manifests: folder, quantization, custom };
}

/** Those in this browser. One whose library has left `catalogue` has to be opened again. */
export async function listCustomEntries(catalogue: readonly ModelEntry[]): Promise<ModelEntry[]> {
  return (await shelvedModels()).flatMap((custom) => {
    const base = catalogue.find(({ name }) => name === custom.base);
    return base ? createCustomEntry(custom, base) : [];
  });
}

/** Any name will do: the content is what a pin asks for. */
export async function findCustomEntry(
  name: string,
  pin: string | null,
  catalogue: readonly ModelEntry[],
): Promise<ModelEntry | undefined> {
  const { quantization } = splitQuantization(name);
  const found = (await shelvedModels()).find((custom) =>
    pin === null ? custom.name === name : custom.pin === pin && (!quantization || quantization === custom.quantization),
  );
  const base = catalogue.find((entry) => entry.name === found?.base);
  return found && base && createCustomEntry({ ...found, name: withQuantization(name, found.quantization) }, base);
}
