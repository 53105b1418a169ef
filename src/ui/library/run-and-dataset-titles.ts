// How the page names stored runs and datasets.
import { counted } from "../../core/format-text.ts";
import { leftToRight } from "../../core/text-direction.ts";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import { quoted } from "../../datasets/quote-for-messages.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { runNames } from "../state/library.ts";

export function runTitle(run: RunRecord): string {
  return leftToRight(runNames.value.get(run.id) ?? modelsAndDatasets(run));
}

export function modelsAndDatasets({ experiment }: RunRecord): string {
  return [...experiment.models, ...experiment.datasets].map(({ name }) => name).join(" · ");
}

export function formatStartTime({ startedAt }: Pick<RunRecord, "startedAt">): string {
  return new Date(startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function datasetTitle({ source, config, split }: DatasetReference): string {
  return leftToRight([source, config, split].filter(Boolean).join(" · "));
}

/** With its size. If another of `all` has the same title, also with its first question and the start of its hash. */
export function datasetTitleAmong({ reference, checkUp }: DatasetSummary, all: readonly DatasetSummary[]): string {
  const title = datasetTitle(reference);
  const hasNamesake = all.some(
    (other) => other.reference.pin !== reference.pin && datasetTitle(other.reference) === title,
  );
  const details = hasNamesake ? [`first ${quoted(checkUp.first[0]?.stem ?? "")}`, `#${reference.pin.slice(0, 4)}`] : [];
  return `${title} (${[counted(checkUp.questions, "question"), ...details].join(", ")})`;
}
