// Decides how a user's weights will run: on which library, and whether they are quantised first.
import { InputError, messageOf } from "../../../core/errors.ts";
import { at } from "../../../core/lists.ts";
import type { ModelEntry } from "../../catalogue/model-entry.ts";
import { type Quantization, QUANTIZATIONS } from "../../quantization.ts";
import { type HubConfig, parametersOf, toMlcConfig } from "../formats/architectures.ts";
import { UNQUANTIZED } from "../formats/compiled-settings.ts";
import type { Layout } from "../formats/config-files.ts";
import {
  findFitting,
  hasQuantization,
  describeDifferences,
  type Libraries,
  matchOfficial,
  officialLibraries,
  rankLibraries,
  type Weights,
} from "../libraries/match.ts";
import { shardOf } from "../quantize/shards.ts";

export interface Choice {
  /** The catalogue model whose library the weights run on. */
  base: ModelEntry;
  quantization?: Quantization;
}

/** With no quantisation `wanted`, safetensors are quantised only if no built-in library takes them as they are. */
export async function chooseLibrary(
  layout: Layout,
  wanted: Quantization | undefined,
  catalogue: readonly ModelEntry[],
  libraries: Libraries,
): Promise<Choice> {
  if (layout.format === "mlc") {
    if (wanted)
      throw new InputError(`It is in MLC's format already (${layout.config.quantization}). Leave out ":${wanted}".`);
    return { base: await matchOfficial(layout, catalogue, libraries, adviseConverting) };
  }
  const { config } = layout;
  const builtIn = (quantization?: Quantization): ModelEntry[] =>
    catalogue.filter((entry) => !entry.record && entry.libraries.length > 0 && entry.quantization === quantization);
  if (!wanted) {
    const base = findFitting(await rankLibraries({ config: toMlcConfig(config, UNQUANTIZED) }, builtIn(), libraries));
    if (base) return { base };
  }

  // The default does not depend on the GPU, so a name means the same model everywhere.
  for (const quantization of wanted ? [wanted] : QUANTIZATIONS) {
    const weights = quantized(config, quantization);
    const ranked = await rankLibraries(weights, builtIn(quantization), libraries);
    const official = officialLibraries(catalogue).filter((entry) => hasQuantization(entry, quantization));
    const base =
      findFitting(ranked) ??
      findFitting(
        await rankLibraries(weights, official, libraries).catch((error: unknown) => {
          if (error instanceof InputError) throw error;
          const message = `No built-in compiled model fits it. ${describeDifferences(at(ranked, 0))} WebLLM's could not be checked.`;
          throw new Error(`${message} ${messageOf(error)}`, { cause: error });
        }),
      );
    if (base) return { base, quantization };
  }
  // Called for its error, which explains why no library fits.
  const quantization = wanted ?? QUANTIZATIONS[0];
  const base = await matchOfficial(quantized(config, quantization), catalogue, libraries, adviseSuffix);
  return { base, quantization };
}

function quantized(config: HubConfig, quantization: Quantization): Weights {
  const shards = parametersOf(config).map((parameter) => shardOf(parameter, quantization));
  return { config: toMlcConfig(config, quantization), shards };
}

function adviseSuffix(choices: readonly string[]): string | undefined {
  const choice = QUANTIZATIONS.find((quantization) => choices.includes(quantization));
  return choice && `One takes its shape in ${choice}, so end its name with ":${choice}".`;
}

function adviseConverting(choices: readonly string[]): string {
  return (
    `Those for its shape take ${choices.join(" or ")}. Give Winnow the original safetensors to quantise, or convert ` +
    'them again with "mlc_llm convert_weight".'
  );
}
