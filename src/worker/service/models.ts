import { listAvailableModels } from "../../engines/catalogue/catalogue.ts";
import type { ModelEntry } from "../../engines/catalogue/model-entry.ts";
import { engineFor } from "../../engines/engine.ts";
import type { AddProgress, DownloadProgress, StoredFiles, StoredModel } from "../../engines/engine.ts";
import type { Gpu } from "../../engines/gpu.ts";
import type { ServiceContext } from "./context.ts";

export function list(): Promise<ModelEntry[]> {
  return listAvailableModels();
}

/** A page that is not secure has no Cache API, and so no stored models. */
export async function listStored({ engines, site }: ServiceContext): Promise<StoredModel[]> {
  if (!("caches" in globalThis)) return [];
  return (await Promise.all(engines.flatMap(({ files }) => files?.list(site) ?? []))).flat();
}

export async function speeds({ store }: ServiceContext, gpu: Gpu | null): Promise<Map<string, number>> {
  const { listSpeeds } = await import("../../session/measured-speed.ts");
  return listSpeeds(store, gpu);
}

export function download(context: ServiceContext, name: string, onProgress: DownloadProgress): Promise<void> {
  return filesFor(context, name).download(name, { site: context.site }, onProgress);
}

export function add(
  context: ServiceContext,
  name: string,
  files: File[] | undefined,
  onProgress: AddProgress,
): Promise<string> {
  return filesFor(context, name).add(name, files, context.site, onProgress);
}

export function remove(context: ServiceContext, name: string): Promise<void> {
  return filesFor(context, name).delete(name, context.site);
}

function filesFor({ engines }: ServiceContext, name: string): StoredFiles {
  const storing = engines.filter(({ files }) => files);
  return engineFor(storing, { name, pin: null }).files as StoredFiles;
}
