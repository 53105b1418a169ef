import { z } from "zod";
import type { ServedModel } from "../../engines/engine.ts";

const withModels = z.object({ models: z.array(z.custom<Partial<ServedModel> | undefined>()) });

/**
 * Asks the user before the experiment contacts any server that is not among `allowed`. Returns null if they
 * decline, or else the experiment with any withheld addresses filled in.
 */
export async function requestConsent(experiment: unknown, allowed: readonly string[] = []): Promise<unknown> {
  const models = withModels.safeParse(experiment).data?.models ?? [];
  const unconfirmed = models.flatMap((spec) => spec?.endpoint ?? []).filter((endpoint) => !allowed.includes(endpoint));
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
