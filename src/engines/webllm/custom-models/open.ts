// Turns the name of a custom model, or of a built-in model that is to be quantised, into an entry that can be loaded.
import { checkPin } from "../../../core/check-pin.ts";
import { InputError } from "../../../core/errors.ts";
import { sha256 } from "../../../io/hash.ts";
import { BUILT_IN_CHECKPOINTS } from "../../catalogue/built-in-models.ts";
import { allModels, findCustomEntry } from "../../catalogue/catalogue.ts";
import { createCustomEntry } from "../../catalogue/custom-models.ts";
import type { ModelEntry } from "../../catalogue/model-entry.ts";
import { parseCustomSource } from "../../custom-model-source.ts";
import type { AddProgress, Transfer } from "../../engine.ts";
import { withModelName } from "../../files/errors.ts";
import { hubFolder } from "../../files/hub-folder.ts";
import { chosenFolder, type ModelFolder, storeFile } from "../../files/model-folder.ts";
import {
  withStoreLock,
  type FileDigest,
  type CustomModel,
  readQuantizeProgress,
  saveModelRecord,
  deleteUnusedFiles,
  deleteCustomModel,
} from "../../files/model-store.ts";
import { customModelTransfer, webFolder } from "../../files/web-folder.ts";
import { checkQuantizationSuffix, splitQuantization, withQuantization } from "../../quantization.ts";
import {
  checkVocabulary,
  type Layout,
  parseLayout,
  parseTokens,
  readLayout,
  readTokens,
} from "../formats/config-files.ts";
import { readCheckpoint } from "../formats/safetensors.ts";
import { publishedLibraries } from "../libraries/published.ts";
import { quantizeCheckpoint } from "../quantize/quantize-checkpoint.ts";
import { builtInFolder } from "./built-in-folder.ts";
import { chooseLibrary } from "./choose-library.ts";
import { readStoredTensors, readStoredWeights } from "./copy-to-cache.ts";
import { hashWeights } from "./hash-weights.ts";

export interface OpenOptions extends Transfer {
  /** The files of a folder that has just been chosen in the page. */
  files?: readonly File[];
  /** Called once the model's library is known, before any weights are read. Throws to reject the model. */
  checkEntry?: (entry: ModelEntry) => Promise<unknown>;
  onProgress?: AddProgress;
}

/**
 * With a pin, a stored copy is enough. Without one, the model's source is read again. If the model is quantised, the
 * entry's name has the suffix even where `name` does not.
 */
export async function openCustomModel(name: string, pin: string | null, options: OpenOptions): Promise<ModelEntry> {
  checkQuantizationSuffix(name);
  const checked = async (entry: ModelEntry): Promise<ModelEntry> => (await options.checkEntry?.(entry), entry);
  const last = await findCustomEntry(name, null);
  const source = (): Promise<ModelFolder | null> => folderOf(name, options).catch(withModelName(name));
  // A folder that the command finds on disk is always read, as a question file is.
  const onDisk = parseCustomSource(name)?.kind === "folder" ? await source() : null;
  if (!onDisk && pin !== null) {
    if (last?.custom?.pin === pin) return checked(last);
    // A copy under another name must be complete, since this experiment may not download from that copy's source.
    const alike = await findCustomEntry(name, pin);
    if (alike?.custom && (await isFullyStored(alike.custom))) return checked(alike);
  }

  const folder = onDisk ?? (await source());
  // Reuse the stored copy if the source cannot be reread (a folder chosen in the page) or cannot change (a commit).
  if (last?.custom && (!folder || (folder.isImmutable && folder.address === last.custom.address))) {
    checkPin(name, pin, last.custom.pin);
    return checked(last);
  }
  if (!folder) {
    throw new InputError(
      `${name} is a folder that this browser does not have. Choose it again as your own weights (--model PATH).`,
    );
  }

  const { custom, base, layout } = await withStoreLock(options.signal, async () => {
    try {
      const read = await readModel(name, folder, options).catch(withModelName(name));
      checkPin(read.custom.name, pin, read.custom.pin);
      await saveModelRecord(read.custom);
      await deleteUnusedFiles();
      return read;
    } catch (error) {
      // After a failed download, the files that arrived are kept for the next attempt.
      if (error instanceof InputError) await deleteUnusedFiles();
      throw error;
    }
  });
  // The page can read a folder only right after it is chosen, so quantise now. The record is stored first, so that the
  // finished part is listed and kept after an interruption.
  const { quantization } = custom;
  if (quantization && folder.address === null && layout.format === "safetensors") {
    const { signal, onProgress = () => undefined } = options;
    const job = { ...custom, quantization, config: layout.config, read: folder.stream, signal, onProgress };
    await quantizeCheckpoint(job).catch(async (error: unknown) => {
      if (error instanceof InputError) await deleteCustomModel(custom.name);
      return withModelName(name)(error);
    });
  }
  return createCustomEntry(custom, base);
}

/** Null for a folder that cannot be reached. */
async function folderOf(name: string, { files, site, signal }: OpenOptions): Promise<ModelFolder | null> {
  if (files) return chosenFolder(files);
  const builtIn = BUILT_IN_CHECKPOINTS.get(splitQuantization(name).checkpoint);
  if (builtIn) return builtInFolder(builtIn, { site, signal });
  const source = parseCustomSource(name);
  if (!source) throw new InputError("Name it as owner/name on Hugging Face, or give its folder's address (https://…).");
  const transfer = customModelTransfer({ site, signal });
  if (source.kind === "hub") return hubFolder(source, transfer);
  const folder = webFolder(source.address, transfer);
  if (source.kind === "address") return folder;
  // Only the command's server serves folders from disk, and it answers 404 for a folder that is gone.
  const isOffered = transfer.site.relay !== null && (await folder.read("")) !== null;
  return isOffered ? folder : null;
}

async function readModel(
  given: string,
  folder: ModelFolder,
  { site, signal, checkEntry, onProgress = () => undefined }: OpenOptions,
): Promise<{ custom: CustomModel; base: ModelEntry; layout: Layout }> {
  const first = await readLayout(folder);
  const layout = parseLayout(first);
  const wanted = splitQuantization(given).quantization;
  const libraries = publishedLibraries({ site, signal });
  const { base, quantization } = await chooseLibrary(layout, wanted, await allModels(), libraries);
  const name = withQuantization(given, quantization);
  await checkEntry?.({ ...base, name, family: "custom", quantization });

  const all = { ...first, ...(await readTokens(folder, layout)) };
  checkVocabulary(parseTokens(all), layout.config.vocab_size);
  const weights = await hashWeights(folder, layout, { store: !quantization, onProgress });
  const texts: Record<string, FileDigest> = {};
  for (const [file, text] of Object.entries(all)) texts[file] = await storeFile(file, new Blob([text]));

  const hashes = Object.entries({ ...texts, ...weights }).map(([file, digest]) => `${digest.sha256}  ${file}\n`);
  const pin = await sha256(hashes.sort().join("") + (quantization ?? ""));
  const custom = { name, pin, base: base.name, address: folder.address, texts, weights, quantization };
  if (layout.format === "safetensors") {
    if (quantization) await readCheckpoint(layout.config, weights, folder.stream);
    // Weights that are still to be downloaded are checked when they arrive.
    else if (await isFullyStored(custom)) await readStoredTensors(layout.config, custom);
  }
  return { custom, base, layout };
}

async function isFullyStored(custom: CustomModel): Promise<boolean> {
  if (custom.quantization) return (await readQuantizeProgress(custom)).finished;
  return (await readStoredWeights(custom)).size === Object.keys(custom.weights).length;
}
