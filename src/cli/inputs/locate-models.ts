// Finds the folders of the user's custom models, and removes their paths from the experiment.
import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { at, uniqueNames } from "../../core/lists.ts";
import { findListedModel, getModelEntry } from "../../engines/catalogue/catalogue.ts";
import { folderModelName, parseCustomSource } from "../../engines/custom-model-source.ts";
import { checkQuantizationSuffix, splitQuantization, withQuantization } from "../../engines/quantization.ts";
import type { Experiment, ModelSpec } from "../../experiment/schema.ts";
import type { CustomModelLocation } from "../server/custom-model-relay.ts";

const LOOKS_LIKE_PATH = /^(?:[.~/\\]|[a-z]:[/\\])/i;

/** Throws for an unknown model. Paths are relative to `baseFolder`, and are never followed if it is null. */
export async function locateModels(
  experiment: Experiment,
  baseFolder: string | null,
): Promise<{ experiment: Experiment; customModels: CustomModelLocation[] }> {
  const found = [];
  for (const spec of experiment.models) found.push({ spec, folder: await findFolder(spec, baseFolder) });
  // Two folders with the same name get distinct model names. Two quantisations of one folder share its name.
  const folders = [...new Set(found.flatMap(({ folder }) => folder ?? []))];
  const names = uniqueNames(folders.map((folder) => folderModelName(basename(folder))));

  const customModels: CustomModelLocation[] = [];
  const models = found.map(({ spec, folder }) => {
    const { quantization } = splitQuantization(spec.name);
    const name = folder ? withQuantization(at(names, folders.indexOf(folder)), quantization) : spec.name;
    const source = spec.endpoint === undefined && parseCustomSource(name);
    if (source && (folder || source.kind !== "folder")) customModels.push({ source, folder });
    return { ...spec, name };
  });
  return { experiment: { ...experiment, models }, customModels };
}

/** A name is looked up in the catalogue first, then as a folder, and then as an id on Hugging Face. */
async function findFolder({ name, pin, endpoint }: ModelSpec, baseFolder: string | null): Promise<string | undefined> {
  if (endpoint !== undefined || (await findListedModel(name))) return undefined;
  checkQuantizationSuffix(name);
  if (baseFolder === null) return getModelEntry(name).then(() => undefined);
  const path = resolve(baseFolder, splitQuantization(name).checkpoint);
  const stats = name.includes("://") ? null : await stat(path).catch(() => null);
  if (stats?.isDirectory()) return path;
  if (stats) {
    const gguf = /\.gguf$/i.test(name) ? " A GGUF file needs a server such as llama.cpp's: see --endpoint." : "";
    throw new InputError(`${path} is a file. Give the folder that holds the model.${gguf}`);
  }
  // If a pinned folder has moved, the browser profile may still have a copy.
  if (LOOKS_LIKE_PATH.test(name) && !(pin !== null && parseCustomSource(name)))
    throw new InputError(`There is no folder ${path}. Check the path.`);
  await getModelEntry(name);
  return undefined;
}
