// From the name of a user's own model, or of a built-in one that is to be quantised, to an entry that can be loaded.
import { InputError, isInputError } from "../../../core/errors.ts";
import { checkPin } from "../../../core/pin.ts";
import { sha256 } from "../../../io/hash.ts";
import { BUILT_IN_CHECKPOINTS } from "../../catalogue/built-in-models.ts";
import { allModels } from "../../catalogue/catalogue.ts";
import { ownEntry, shelvedEntry } from "../../catalogue/custom-models.ts";
import type { ModelEntry } from "../../catalogue/model-entry.ts";
import { ownSource } from "../../catalogue/model-source.ts";
import { refuseUnknownQuantization, splitQuantization, withQuantization } from "../../catalogue/quantization.ts";
import type { Transfer } from "../../engine.ts";
import { inTheNameOf } from "../../files/errors.ts";
import { hubFolder } from "../../files/hub-folder.ts";
import { chosenFolder, type ModelFolder, shelveFile } from "../../files/model-folder.ts";
import {
  changingShelf,
  type FileFacts,
  type OwnModel,
  quantizingProgress,
  shelve,
  sweep,
  unshelve,
} from "../../files/model-store.ts";
import { ownTransfer, webFolder } from "../../files/web-folder.ts";
import { publishedLibraries } from "../libraries/published.ts";
import { quantizeCheckpoint } from "../quantize/checkpoint.ts";
import { builtInFolder } from "./built-in-folder.ts";
import { chooseLibrary } from "./choose-library.ts";
import { checkVocabulary, type Layout, parseLayout, parseTokens, readLayout, readTokens } from "./config-files.ts";
import { shelvedTensors, shelvedWeights } from "./copy-to-cache.ts";
import { readCheckpoint } from "./safetensors.ts";
import { identifyWeights } from "./weight-files.ts";

export interface Opening extends Transfer {
  /** The files of a folder that has just been chosen in the page. */
  files?: readonly File[];
  /** May refuse the model once its library is known, before any weights are read. */
  admit?: (entry: ModelEntry) => Promise<unknown>;
  /** With the bytes of weights read so far. They have a total once they are being quantised. */
  onProgress?: (bytes: number, total?: number) => void;
}

/**
 * With a pin, a copy in this browser will do. Without, the model is what its source holds now. If it is quantised, the
 * entry's name says so, even where `name` does not.
 */
export async function openOwnModel(name: string, pin: string | null, opening: Opening): Promise<ModelEntry> {
  refuseUnknownQuantization(name);
  const catalogue = await allModels();
  const admitted = async (entry: ModelEntry): Promise<ModelEntry> => (await opening.admit?.(entry), entry);
  const last = await shelvedEntry(name, null, catalogue);
  const source = (): Promise<ModelFolder | null> => folderOf(name, opening).catch(inTheNameOf(name));
  // A folder that the command finds on disk is always read, as a question file is.
  const onDisk = ownSource(name)?.kind === "folder" ? await source() : null;
  if (!onDisk && pin !== null) {
    if (last?.own?.pin === pin) return admitted(last);
    // Under another name it has another source, which this experiment does not allow asking for what is missing.
    const alike = await shelvedEntry(name, pin, catalogue);
    if (alike?.own && (await isWhole(alike.own))) return admitted(alike);
  }

  const folder = onDisk ?? (await source());
  // A folder that was chosen in the page is known only as it was then, and a commit never changes.
  if (last?.own && (!folder || (folder.isImmutable && folder.address === last.own.address))) {
    checkPin(name, pin, last.own.pin);
    return admitted(last);
  }
  if (!folder) {
    throw new InputError(
      `${name} is a folder that this browser does not have. Choose it under "Your own weights", or give its path to --model.`,
    );
  }

  const { own, base, layout } = await changingShelf(opening.signal, async () => {
    try {
      const read = await readModel(name, folder, catalogue, opening).catch(inTheNameOf(name));
      checkPin(read.own.name, pin, read.own.pin);
      await shelve(read.own);
      await sweep();
      return read;
    } catch (error) {
      // After a failed download, what has come is kept for the next try.
      if (isInputError(error)) await sweep();
      throw error;
    }
  });
  // The page can read a folder only now, when it has just been chosen. Its record is stored first, so that if this is
  // cut off, the finished part is listed and kept.
  const { quantization } = own;
  if (quantization && folder.address === null && layout.format === "safetensors") {
    const { signal, onProgress = () => undefined } = opening;
    const job = { ...own, quantization, config: layout.config, read: folder.stream, signal, onProgress };
    await quantizeCheckpoint(job).catch(async (error: unknown) => {
      if (isInputError(error)) await unshelve(own.name);
      return inTheNameOf(name)(error);
    });
  }
  return ownEntry(own, base);
}

/** Null for a folder that cannot be reached. */
async function folderOf(name: string, { files, site, signal }: Opening): Promise<ModelFolder | null> {
  if (files) return chosenFolder(files);
  const builtIn = BUILT_IN_CHECKPOINTS.get(splitQuantization(name).checkpoint);
  if (builtIn) return builtInFolder(builtIn, { site, signal });
  const source = ownSource(name);
  if (!source) throw new InputError("Name it as owner/name on Hugging Face, or give its folder's address (https://…).");
  const transfer = ownTransfer({ site, signal });
  if (source.kind === "hub") return hubFolder(source, transfer);
  const folder = webFolder(source.address, transfer);
  if (source.kind === "address") return folder;
  // Only the command reads folders for the page, and it leaves out one that is gone.
  const isOffered = transfer.site.relay !== null && (await folder.read("")) !== null;
  return isOffered ? folder : null;
}

async function readModel(
  given: string,
  folder: ModelFolder,
  catalogue: readonly ModelEntry[],
  { site, signal, admit, onProgress = () => undefined }: Opening,
): Promise<{ own: OwnModel; base: ModelEntry; layout: Layout }> {
  const first = await readLayout(folder);
  const layout = parseLayout(first);
  const wanted = splitQuantization(given).quantization;
  const { base, quantization } = await chooseLibrary(layout, wanted, catalogue, publishedLibraries({ site, signal }));
  const name = withQuantization(given, quantization);
  await admit?.({ ...base, name, family: "own", quantization });

  const all = { ...first, ...(await readTokens(folder, layout)) };
  checkVocabulary(parseTokens(all), layout.config.vocab_size);
  const weights = await identifyWeights(folder, layout, { shelves: !quantization, onProgress });
  const texts: Record<string, FileFacts> = {};
  for (const [file, text] of Object.entries(all)) texts[file] = await shelveFile(file, new Blob([text]));

  const hashes = Object.entries({ ...texts, ...weights }).map(([file, facts]) => `${facts.sha256}  ${file}\n`);
  const pin = await sha256(hashes.sort().join("") + (quantization ?? ""));
  const own = { name, pin, base: base.name, address: folder.address, texts, weights, quantization };
  if (layout.format === "mlc") return { own, base, layout };

  const { config } = layout;
  // Weights that are still to be downloaded are checked when they come.
  if (!quantization && (await isWhole(own))) await shelvedTensors(config, own);
  if (quantization) await readCheckpoint(config, weights, folder.stream);
  return { own, base, layout };
}

async function isWhole(own: OwnModel): Promise<boolean> {
  if (own.quantization) return (await quantizingProgress(own)).finished;
  return (await shelvedWeights(own)).size === Object.keys(own.weights).length;
}
