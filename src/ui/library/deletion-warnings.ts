// What the user is told before deleting a model or a question set.
import { counted } from "../../core/format-text.ts";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import { isFile, listDatasetUses } from "../../experiment/dataset-uses.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { models, runs } from "../state/library.ts";
import { runTitle } from "./run-and-dataset-titles.ts";

const RUNS_NAMED = 3;

export function modelDeletionWarning(name: string): string {
  const custom = models.value.find((model) => model.name === name)?.custom;
  const users = (runs.value ?? []).filter(({ experiment }) =>
    experiment.models.some((model) => model.name === name || model.pin === custom?.pin),
  );
  const remedy =
    custom?.address === null
      ? "To use it again, you will have to choose its folder again."
      : "It is downloaded again when it is next used.";
  return [neededBy(users.filter(isUnfinished), "unfinished run", "resumed"), remedy].join(" ").trim();
}

export function datasetDeletionWarning(reference: DatasetReference): string {
  const users = (runs.value ?? []).filter(({ experiment }) =>
    listDatasetUses(experiment).some((use) => use.reference.pin === reference.pin),
  );
  const remedy = isFile(reference)
    ? "To use it again, you will have to open its file again."
    : "It is downloaded again when it is next used, if its source still has the same questions.";
  const others = users.filter((run) => !isUnfinished(run));
  return [
    neededBy(users.filter(isUnfinished), "unfinished run", "resumed"),
    neededBy(others, "stored run", "extended"),
    remedy,
  ]
    .join(" ")
    .trim();
}

function isUnfinished({ status, opened }: RunRecord): boolean {
  return status !== "finished" && !opened;
}

function neededBy(users: readonly RunRecord[], noun: string, purpose: string): string {
  if (users.length === 0) return "";
  const titles = [...users.slice(0, RUNS_NAMED).map(runTitle), ...(users.length > RUNS_NAMED ? ["and others"] : [])];
  return `${counted(users.length, noun)} cannot be ${purpose} without it: ${titles.join("; ")}.`;
}
