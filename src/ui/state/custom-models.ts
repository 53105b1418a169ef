// Adds the user's own weights to the models on offer.
import { signal } from "@preact/signals";
import { folderModelName } from "../../engines/custom-model-source.ts";
import { type Quantization, withQuantization } from "../../engines/quantization.ts";
import { inNewWorker } from "../../worker/client.ts";
import { chooseModel, modelIds } from "./draft-models.ts";
import { refreshDownloads } from "./model-downloads.ts";
import { trackTransfer, type TransferProgress } from "./transfer-progress.ts";

/** The model that is being added. Its `total` is known only while it is being quantised. */
export const addingModel = signal<TransferProgress | null>(null);

/** `picked` is every file in the folder, at any depth. Only the top level is used. */
export async function addModelFolder(picked: readonly File[], quantization?: Quantization): Promise<void> {
  const [folder] = picked[0]?.webkitRelativePath.split("/") ?? [];
  if (folder === undefined) throw new Error("That folder is empty.");
  const files = picked.filter((file) => file.webkitRelativePath === `${folder}/${file.name}`);
  await addCustomModel(withQuantization(folderModelName(folder), quantization), files);
}

/** Chooses the model too, unless the draft has it already. Resolves to false if it was cancelled. */
export async function addCustomModel(name: string, files?: File[]): Promise<boolean> {
  let isAdded = false;
  await trackTransfer(addingModel, name, async (onProgress, signal) => {
    const added = await inNewWorker((service) => service.models.add(name, files, onProgress), signal);
    await refreshDownloads();
    if (!modelIds.value.includes(added)) chooseModel(added);
    isAdded = true;
  });
  return isAdded;
}
