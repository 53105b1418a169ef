// Models that run on a server, and the servers that the user has allowed the page to contact.
import { signal } from "@preact/signals";
import type { ModelEntry } from "../../engines/catalogue/model-entry.ts";
import type { ServedModel } from "../../engines/engine.ts";
import { type Access, isServed } from "../../engines/servers/access.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { client, gpu } from "./library.ts";

/** The server models that the form offers. */
export const serverModels = signal<ServedModel[]>([]);

export function findServerModel(name: string | undefined): ServedModel | undefined {
  return serverModels.value.find((spec) => spec.name === name);
}

/** A catalogue entry for a server model, so that the form can list it. It has no files and no GPU requirements. */
export function serverModelEntry(name: string): ModelEntry | undefined {
  const spec = findServerModel(name);
  if (!spec) return undefined;
  const note = `It runs at ${spec.endpoint}. The questions are sent there, and that server's context applies.`;
  const noFiles = { folder: "", manifests: "", libraries: [] };
  return { name, title: name, note, family: "other", ...noFiles, memoryMB: null, f16: false };
}

/** Whether this browser has the GPU that the experiment needs, if it needs one. */
export function hasGpuFor({ models }: Pick<Experiment, "models">): boolean {
  return gpu.value !== null || models.every(isServed);
}

export function findAccess(endpoint: string): Access | undefined {
  return client.access.find((given) => given.endpoint === endpoint);
}

export function allowServer(access: Access): void {
  client.access = [...client.access.filter(({ endpoint }) => endpoint !== access.endpoint), access];
}
