// How the page names stored runs and datasets.
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import type { RunRecord } from "../../results/run-record.ts";

export function runTitle({ experiment }: RunRecord): string {
  return [...experiment.models, ...experiment.datasets].map(({ name }) => name).join(" · ");
}

export function formatStartTime({ startedAt }: RunRecord): string {
  return new Date(startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function datasetTitle({ source, config, split }: DatasetReference): string {
  return [source, config, split].filter(Boolean).join(" · ");
}
