// Names the model in the files that a user has chosen in a browser.
import { InputError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import { folderModelName } from "./custom-model-source.ts";
import { isGgufName, splitFileNames } from "./gguf-name.ts";

/** `picked` is every file in the folder, at any depth. Only the top level is used. */
export function modelInFolder(picked: readonly File[]): { name: string; files: File[] } {
  const [folder] = picked[0]?.webkitRelativePath.split("/") ?? [];
  if (folder === undefined) throw new InputError("That folder is empty.");
  const files = picked.filter((file) => file.webkitRelativePath === `${folder}/${file.name}`);
  return { name: folderModelName(folder), files };
}

/** `files` are one GGUF file, or all the parts of a split one. */
export function modelInGgufFiles(files: File[]): { name: string; files: File[] } {
  const other = files.find(({ name }) => !isGgufName(name));
  if (other) throw new InputError(`${other.name} is not a GGUF file: its name does not end in ".gguf".`);
  const firstParts = [...new Set(files.map(({ name }) => at(splitFileNames(name), 0)))];
  if (firstParts.length > 1) throw new InputError("Those are the files of several models. Choose one model at a time.");
  return { name: folderModelName(at(firstParts, 0)), files };
}
