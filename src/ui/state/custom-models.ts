// Adds the user's own weights to the models on offer.
import { modelInFolder, modelInGgufFiles } from "../../engines/chosen-files.ts";
import { type Quantization, withQuantization } from "../../engines/quantization.ts";
import { inNewWorker } from "../../worker/client.ts";
import { chooseModel, modelIds } from "./draft-models.ts";
import { refreshDownloads } from "./model-downloads.ts";
import { addingModel, trackTransfer } from "./transfer-progress.ts";

export async function addModelFolder(picked: readonly File[], quantization?: Quantization): Promise<void> {
  const { name, files } = modelInFolder(picked);
  await addCustomModel(withQuantization(name, quantization), files);
}

export async function addGgufFiles(picked: File[]): Promise<void> {
  if (picked.length > 0) await addCustomModel(modelInGgufFiles(picked).name, picked);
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
