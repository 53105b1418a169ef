// The libraries of the catalogue's models, and what each was compiled for.
import { BUILT_IN_CHECKPOINTS } from "../../catalogue/built-in-models.ts";
import type { Transfer } from "../../engine.ts";
import { splitQuantization } from "../../quantization.ts";
import { fetchLibrary, fetchLibraryConfig } from "../downloads/libraries-and-shards.ts";
import { hubConfig, toMlcConfig } from "../formats/architectures.ts";
import { mlcConfig, UNQUANTIZED } from "../formats/compiled-settings.ts";
import type { Libraries } from "./match.ts";

export function publishedLibraries(transfer: Transfer): Libraries {
  return {
    async config(entry) {
      const { checkpoint, quantization = UNQUANTIZED } = splitQuantization(entry.name);
      const builtIn = entry.record ? undefined : BUILT_IN_CHECKPOINTS.get(checkpoint);
      if (builtIn) return toMlcConfig(hubConfig.parse(builtIn.config), quantization);
      return mlcConfig.safeParse(await fetchLibraryConfig(entry, transfer)).data ?? null;
    },
    bytes: async (entry) => (await fetchLibrary(entry, transfer)).bytes,
  };
}
