// Finds the compiled library for a model's weights. A library is code, so only Winnow's and WebLLM's are used.
import { InputError } from "../../../core/errors.ts";
import { at, groupBy } from "../../../core/lists.ts";
import type { ModelEntry } from "../../catalogue/model-entry.ts";
import { differences, type MlcConfig, settingsOf } from "../formats/compiled-settings.ts";
import type { Shard } from "../formats/config-files.ts";
import { differencesFromLibrary, readLibraryMetadata, takesAnyVocabulary } from "./metadata.ts";

const MOST_SHOWN = 8;

/** The libraries of the catalogue's models. */
export interface Libraries {
  /** The config that the library was compiled for, which may differ from the model's. Null if none is published. */
  config(entry: ModelEntry): Promise<MlcConfig | null>;
  bytes(entry: ModelEntry): Promise<ArrayBuffer>;
}

/** Weights in MLC's format, or as they will be once they are quantised. */
export interface Weights {
  config: MlcConfig;
  /** Where known, their tensors are compared with those that a library takes. */
  shards?: readonly Shard[];
}

export interface Candidate {
  /** A model that runs on the library. */
  entry: ModelEntry;
  compiledFor: MlcConfig;
  /** The settings that do not match. Empty if the library fits the weights. */
  differs: string[];
}

/** One model for each official library: the one that it is named after. */
export function officialLibraries(catalogue: readonly ModelEntry[]): ModelEntry[] {
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");
  const official = catalogue.filter(({ record }) => record);
  return [...groupBy(official, ({ libraries }) => at(libraries, 0))].map(([library, users]) => {
    const namedAfter = letters(library.replace(/^.*\/|_cs\w+-webgpu\.wasm$/g, ""));
    return users.find(({ name }) => letters(name) === `${namedAfter}mlc`) ?? at(users, 0);
  });
}

/** The libraries of `entries`, closest match first. If any library fits, the first does. */
export async function rankLibraries(
  { config, shards }: Weights,
  entries: readonly ModelEntry[],
  libraries: Libraries,
): Promise<Candidate[]> {
  const failures: unknown[] = [];
  const found = entries.map(async (entry) => {
    const compiledFor = await libraries.config(entry).catch((error: unknown) => void failures.push(error));
    return compiledFor ? { entry, compiledFor, differs: differences(settingsOf(config), settingsOf(compiledFor)) } : [];
  });
  const differsIn = ({ compiledFor }: Candidate, key: "model_type" | "vocab_size"): number =>
    Number(compiledFor[key] !== config[key]);
  const candidates = (await Promise.all(found))
    .flat()
    .sort(
      (a, b) =>
        differsIn(a, "model_type") - differsIn(b, "model_type") ||
        a.differs.length - b.differs.length ||
        differsIn(a, "vocab_size") - differsIn(b, "vocab_size"),
    );

  for (const candidate of candidates.filter(({ differs }) => differs.length === 0)) {
    const { entry, compiledFor, differs } = candidate;
    const metadata = readLibraryMetadata(await libraries.bytes(entry));
    if (compiledFor.vocab_size !== config.vocab_size && !(metadata && takesAnyVocabulary(metadata))) {
      differs.push(`vocab_size is ${config.vocab_size}, not ${compiledFor.vocab_size}`);
    }
    if (metadata && shards) differs.push(...differencesFromLibrary(config, shards, metadata));
    if (differs.length === 0) return [candidate];
  }
  // A library whose config could not be fetched may be the one that fits.
  if (failures.length > 0) throw failures[0];
  return candidates;
}

export function findFitting([nearest]: readonly Candidate[]): ModelEntry | undefined {
  return nearest?.differs.length === 0 ? nearest.entry : undefined;
}

/**
 * The official library that fits these weights. If libraries fit only other quantisations, `advise` words the advice in
 * the error.
 */
export async function matchOfficial(
  weights: Weights,
  catalogue: readonly ModelEntry[],
  libraries: Libraries,
  advise: (quantizations: string[]) => string | undefined,
): Promise<ModelEntry> {
  const { quantization, model_type } = weights.config;
  const all = officialLibraries(catalogue);
  const alike = all.filter((entry) => hasQuantization(entry, quantization));
  const ranked = await rankLibraries(weights, alike, libraries);
  const found = findFitting(ranked);
  if (found) return found;

  const unlike = all.filter((entry) => !alike.includes(entry));
  const others = await rankLibraries(weights, unlike, libraries);
  const usable = others.filter(({ differs }) => differs.length === 1 && at(differs, 0).startsWith("quantization "));
  const choices = [...new Set(usable.map(({ compiledFor }) => compiledFor.quantization))].sort();
  const advice = choices.length > 0 ? advise(choices) : undefined;
  const nearest = [...ranked, ...others].find(({ compiledFor }) => compiledFor.model_type === model_type);
  throw new InputError(
    `None of WebLLM's compiled models fits it. ${nearest ? describeDifferences(nearest) : `There is none for its architecture, ${model_type}.`}\n` +
      (advice ?? "It can run on a server, which Winnow uses as an endpoint (--endpoint)."),
  );
}

export function hasQuantization({ name }: ModelEntry, quantization: string): boolean {
  return name.includes(`-${quantization}-`);
}

export function describeDifferences({ entry, differs }: Candidate): string {
  const more = differs.length > MOST_SHOWN ? [`and ${differs.length - MOST_SHOWN} more`] : [];
  return `Against the nearest, that of ${entry.name}: ${[...differs.slice(0, MOST_SHOWN), ...more].join("; ")}.`;
}

/**
 * WebLLM lists some models with a library that was compiled for other settings, on which they would give wrong answers
 * with no error. Such a model gets a library that fits, or is refused.
 */
export async function withFittingLibrary(
  entry: ModelEntry,
  config: MlcConfig,
  catalogue: readonly ModelEntry[],
  libraries: Libraries,
): Promise<ModelEntry> {
  const compiledFor = await libraries.config(entry);
  if (!compiledFor || differences(settingsOf(config), settingsOf(compiledFor)).length === 0) return entry;
  const { libraries: addresses } = await matchOfficial({ config }, catalogue, libraries, (choices) => {
    const variants = choices.map((choice) => entry.name.replace(config.quantization, choice));
    const listed = variants.find((variant) => catalogue.some(({ name }) => name === variant));
    return listed && `Use ${listed} instead.`;
  });
  return { ...entry, libraries: addresses };
}
