import { z } from "zod";
import type { ServedModel } from "../../engines/engine.ts";
import { findAccess, findServerModel } from "../state/server-models.ts";

const withModels = z.object({ models: z.array(z.custom<Partial<ServedModel> | undefined>()) });

/**
 * Asks the user before the experiment contacts any server that they did not type into the form. Returns null if they
 * decline, or else the experiment with any withheld addresses filled in.
 */
export async function requestConsent(experiment: unknown): Promise<unknown> {
  const models = withModels.safeParse(experiment).data?.models ?? [];
  const unconfirmed = models.flatMap((spec) => {
    if (spec?.endpoint === undefined) return [];
    return findServerModel(spec.name) === spec && findAccess(spec.endpoint) ? [] : spec.endpoint;
  });
  if (unconfirmed.length === 0) return experiment;
  const agreed = new Map<string | undefined, string>();
  for (const endpoint of new Set(unconfirmed)) {
    const address = await (await import("./consent-dialog.tsx")).showConsentDialog(endpoint);
    if (address === null) return null;
    agreed.set(endpoint, address);
  }
  const withAddresses = models.map((spec) =>
    agreed.has(spec?.endpoint) ? { ...spec, endpoint: agreed.get(spec?.endpoint) } : spec,
  );
  return { ...(experiment as object), models: withAddresses };
}
