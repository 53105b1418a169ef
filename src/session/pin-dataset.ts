// Finds a dataset and its examples, and writes their hashes and defaults into the experiment.
import { counted } from "../core/format-text.ts";
import { hasUnevenAnswers } from "../datasets/answer-positions.ts";
import { catalogueSet } from "../datasets/sources/catalogue.ts";
import type { DatasetSummary } from "../datasets/sources/open-dataset.ts";
import type { LoadedDataset } from "../experiment/dataset-plan.ts";
import type { DatasetSpec } from "../experiment/schema.ts";
import { type DataContext, findDataset } from "./find-dataset.ts";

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
  // Stays null unless the dataset itself needs shuffling, so that a rerun with other option counts decides afresh.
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
