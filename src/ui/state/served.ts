// The models that servers run, and the user's leave to contact those servers.
import { signal } from "@preact/signals";
import { z } from "zod";
import type { ModelEntry } from "../../engines/catalogue/model-entry.ts";
import type { ServedModel } from "../../engines/engine.ts";
import { type Access, isServed } from "../../engines/servers/access.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { client, gpu } from "./library.ts";

/** Those that the form offers. */
export const served = signal<ServedModel[]>([]);

export function servedSpec(name: string | undefined): ServedModel | undefined {
  return served.value.find((spec) => spec.name === name);
}

/** How the form lists it. It has no files, and asks nothing of the GPU. */
export function servedEntry(name: string): ModelEntry | undefined {
  const spec = servedSpec(name);
  if (!spec) return undefined;
  const note = `It runs at ${spec.endpoint}. The questions are sent there, and that server's context applies.`;
  return {
    name,
    title: name,
    note,
    family: "other",
    folder: "",
    manifests: "",
    libraries: [],
    memoryMB: null,
    f16: false,
  };
}

/** Whether this browser has the GPU that the experiment needs, if it needs one. */
export function hasGpuFor({ models }: Pick<Experiment, "models">): boolean {
  return gpu.value !== null || models.every(isServed);
}

export function accessTo(endpoint: string): Access | undefined {
  return client.access.find((given) => given.endpoint === endpoint);
}

export function allow(access: Access): void {
  client.access = [...client.access.filter(({ endpoint }) => endpoint !== access.endpoint), access];
}

const naming = z.object({ models: z.array(z.custom<Partial<ServedModel> | undefined>()) });

/**
 * Asks about each server, unless the user has just typed it into the form. Null if they decline. Otherwise the
 * experiment, with the addresses that they gave for any that were withheld.
 */
export async function askLeave(experiment: unknown): Promise<unknown> {
  const models = naming.safeParse(experiment).data?.models ?? [];
  const untyped = models.flatMap((spec) => {
    if (spec?.endpoint === undefined) return [];
    return servedSpec(spec.name) === spec && accessTo(spec.endpoint) ? [] : spec.endpoint;
  });
  if (untyped.length === 0) return experiment;
  const agreed = new Map<string | undefined, string>();
  for (const endpoint of new Set(untyped)) {
    const address = await (await import("../model-server/consent-dialog.tsx")).askAbout(endpoint);
    if (address === null) return null;
    agreed.set(endpoint, address);
  }
  const moved = models.map((spec) =>
    agreed.has(spec?.endpoint) ? { ...spec, endpoint: agreed.get(spec?.endpoint) } : spec,
  );
  return { ...(experiment as object), models: moved };
}
