// The user's own models as entries of the catalogue.
import { folderOnShelf, type OwnModel, shelvedModels } from "../files/model-store.ts";
import { builtInModel } from "./built-in-models.ts";
import type { ModelEntry } from "./model-entry.ts";
import { splitQuantization, withQuantization } from "./quantization.ts";

/** Stands for a model that has not been opened, of which only the name is known. */
export function unopenedEntry(name: string): ModelEntry {
  return { name, title: name, family: "own", folder: "", manifests: "", libraries: [], memoryMB: null, f16: false };
}

/** It needs of the GPU whatever `base` does, whose library it runs on. */
export function ownEntry(own: OwnModel, base: ModelEntry): ModelEntry {
  const { name, pin, quantization } = own;
  const folder = folderOnShelf(pin);
  // So that a run says which revision to ask for once the branch has moved on.
  const commit = /\/resolve\/([0-9a-f]{40})\//.exec(own.address ?? "")?.[1];
  const note = `${name} (content hash ${pin.slice(0, 12)}${commit ? `, commit ${commit}` : ""}) runs on the library of ${base.name}.`;
  const described = builtInModel(name) ?? { title: name, family: "own" as const, note };
  const { title, family } = described;
  return { ...base, name, title, family, note: described.note, folder, manifests: folder, quantization, own };
}

/** Those in this browser. One whose library has left `catalogue` has to be opened again. */
export async function shelvedEntries(catalogue: readonly ModelEntry[]): Promise<ModelEntry[]> {
  return (await shelvedModels()).flatMap((own) => {
    const base = catalogue.find(({ name }) => name === own.base);
    return base ? ownEntry(own, base) : [];
  });
}

/** Any name will do: the content is what a pin asks for. */
export async function shelvedEntry(
  name: string,
  pin: string | null,
  catalogue: readonly ModelEntry[],
): Promise<ModelEntry | undefined> {
  const { quantization } = splitQuantization(name);
  const found = (await shelvedModels()).find((own) =>
    pin === null ? own.name === name : own.pin === pin && (!quantization || quantization === own.quantization),
  );
  const base = catalogue.find((entry) => entry.name === found?.base);
  return found && base && ownEntry({ ...found, name: withQuantization(name, found.quantization) }, base);
}
