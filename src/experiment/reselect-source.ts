// What happens to an experiment's pins when the user chooses a model or a dataset again, in the page or with a flag.
import type { DatasetSpec } from "./schema.ts";

/** Whatever the user chooses is read as it is now. Its pin would ask for an earlier copy. */
export function withoutPin<Spec extends { pin: string | null }>(spec: Spec): Spec {
  return { ...spec, pin: null };
}

/**
 * Whether the examples are another split of the questions' source. A stored run names those as if they had been
 * chosen, but they must follow the questions when the questions change.
 */
export function hasOwnDemos({ source, demos }: Pick<DatasetSpec, "source" | "demos">): boolean {
  return demos?.source === source;
}
