// Opens weights of the user's own, and adds them to the models on offer.
import { inNewWorker } from "../../worker/client.ts";
import { signal } from "@preact/signals";
import { folderModelName } from "../../engines/custom-source.ts";
import { type Quantization, withQuantization } from "../../engines/quantization.ts";
import { refreshDownloads } from "./downloads.ts";
import { chooseModel } from "./draft.ts";

/** It has a `total` while it is being quantised. */
export const opening = signal<{ name: string; bytes: number; total?: number; cancel: () => void } | null>(null);

/** `picked` is all that is in the folder, at any depth. */
export async function openFolder(picked: readonly File[], quantization?: Quantization): Promise<void> {
  const [folder] = picked[0]?.webkitRelativePath.split("/") ?? [];
  if (folder === undefined) throw new Error("That folder is empty.");
  const files = picked.filter((file) => file.webkitRelativePath === `${folder}/${file.name}`);
  await openWeights(withQuantization(folderModelName(folder), quantization), files);
}

export async function openWeights(name: string, files?: File[]): Promise<void> {
  opening.value?.cancel();
  const cancelling = new AbortController();
  const cancel = (): void => cancelling.abort();
  const isCurrent = (): boolean => opening.value?.cancel === cancel;
  const onProgress = (bytes: number, total?: number): void => {
    if (isCurrent()) opening.value = { name, bytes, total, cancel };
  };
  opening.value = { name, bytes: 0, cancel };
  try {
    const opened = await inNewWorker((service) => service.models.add(name, files, onProgress), cancelling.signal);
    await refreshDownloads();
    chooseModel(opened);
  } catch (error) {
    if (!cancelling.signal.aborted) throw error;
  } finally {
    if (isCurrent()) opening.value = null;
  }
}
