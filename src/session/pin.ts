// Finds what an experiment names, and pins it.
import { checkPin } from "../core/pin.ts";
import { counted } from "../core/format-text.ts";
import { hasUnevenAnswers } from "../datasets/answer-positions.ts";
import { catalogueSet } from "../datasets/sources/catalogue.ts";
import type { DatasetSummary } from "../datasets/sources/open-dataset.ts";
import { allModels, type ModelEntry } from "../engines/catalogue.ts";
import { withFittingLibrary } from "../engines/webllm/libraries/match.ts";
import { publishedLibraries } from "../engines/webllm/libraries/published.ts";
import type { Opening } from "../engines/webllm/custom-models/open.ts";
import { inTheNameOf } from "../engines/files/errors.ts";
import { describeModel, type ModelDescription } from "../engines/webllm/downloads/model-files.ts";
import type { LoadedDataset } from "../experiment/dataset-plan.ts";
import type { DatasetSpec } from "../experiment/schema.ts";
import { type DataContext, findDataset } from "./find-dataset.ts";

/** A model with the files that its pin was taken from, so that those are the ones loaded. */
export interface PinnedModel {
  entry: ModelEntry;
  files: ModelDescription;
}

export async function pinModel(named: ModelEntry, pin: string | null, opening: Opening): Promise<PinnedModel> {
  const transfer = { site: opening.site, signal: opening.signal };
  const entry =
    named.family === "own" || named.quantization
      ? await (await import("../engines/webllm/custom-models/open.ts")).openOwnModel(named.name, pin, opening)
      : named;
  const files = await describeModel(entry, transfer);
  checkPin(entry.name, pin, files.hash);
  if (!entry.record || !files.mlcConfig) return { entry, files };
  const fitted = withFittingLibrary(entry, files.mlcConfig, await allModels(), publishedLibraries(transfer));
  return { entry: await fitted.catch(inTheNameOf(entry.name)), files };
}

export interface PinnedDataset {
  spec: DatasetSpec;
  loaded: LoadedDataset;
  summary: DatasetSummary;
  notes: string[];
}

/** `usualInstruction` is whether the experiment leaves the instruction to its default. */
export async function pinDataset(
  spec: DatasetSpec,
  usualInstruction: boolean,
  context: DataContext,
): Promise<PinnedDataset> {
  const {
    name,
    skipReferring,
    demos: givenDemos,
    shuffle: givenShuffle,
    instruction: givenInstruction,
    ...reference
  } = spec;
  const { summary, questions } = await findDataset(reference, "questions", context);
  const wantedDemos = givenDemos ?? summary.demos;
  const demos = wantedDemos && (await findDataset(wantedDemos, "demos", context));

  const rightIsFirst = summary.reference.mapping?.answerAs === "right-option";
  // It stays null unless the set itself needs it, so that the experiment can be run again with other option counts.
  const shuffle = givenShuffle ?? (rightIsFirst || hasUnevenAnswers(questions) || null);
  const instruction = givenInstruction ?? (usualInstruction ? summary.instruction : null);
  const { leftOut } = summary.checkUp;
  return {
    spec: { ...spec, ...summary.reference, demos: demos?.summary.reference ?? null, shuffle, instruction },
    loaded: { name, questions, training: demos?.questions ?? null, shuffle, skipReferring, instruction },
    summary,
    notes: [
      catalogueSet(spec.source)?.note ?? [],
      leftOut > 0 ? `${name}: ${counted(leftOut, "row")} gave no question. Its check-up says which, and why.` : [],
    ].flat(),
  };
}
