// A built-in model's checkpoint, as a folder to quantise from.
import type { BuiltInCheckpoint } from "../../catalogue/built-in-models.ts";
import type { Transfer } from "../../engine.ts";
import type { ModelFolder } from "../../files/model-folder.ts";
import { webFolder } from "../../files/web-folder.ts";
import { HUB_CONFIG } from "../formats/config-files.ts";

/** Requesting any other file would fail offline, where only the page's own files are cached. */
const SMALL_FILES = [HUB_CONFIG, "tokenizer.json", "tokenizer_config.json"];

export function builtInFolder({ folder: address, weights }: BuiltInCheckpoint, transfer: Transfer): ModelFolder {
  const folder = webFolder(new URL(address, transfer.site.base).href, transfer);
  return {
    ...folder,
    // A checkpoint that ships with Winnow changes from release to release.
    isImmutable: weights !== undefined,
    read: async (file) => (SMALL_FILES.includes(file) ? folder.read(file) : null),
    hashFile: async (file, how) => weights ?? folder.hashFile(file, how),
  };
}
