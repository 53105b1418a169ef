import { allModels, modelNamed } from "../engines/catalogue.ts";
import { shelvedEntry } from "../engines/webllm/custom-models/catalogue-entry.ts";
import { fetchLibrary, fetchWeights, type Transfer } from "../engines/webllm/downloads/model-files.ts";
import { pinModel } from "../session/pin.ts";

/** Fetches all of a model without loading it. Files that have come are kept if it is cancelled. */
export async function downloadModel(
  name: string,
  transfer: Transfer,
  onProgress: (bytes: number, total: number) => void,
): Promise<void> {
  const shelved = await shelvedEntry(name, null, await allModels());
  const { entry, files } = await pinModel(await modelNamed(name), shelved?.own?.pin ?? null, transfer);
  await fetchLibrary(entry, transfer);
  await fetchWeights(entry, files.manifest, transfer, onProgress);
}
