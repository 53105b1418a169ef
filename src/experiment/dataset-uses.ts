import type { DatasetReference } from "../datasets/parsed-dataset.ts";
import { sourceKind } from "../datasets/sources/parse-source.ts";
import type { DatasetRole } from "../datasets/sources/splits.ts";
import type { Experiment } from "./schema.ts";

/** A dataset that an experiment takes questions or examples from. */
export interface DatasetUse {
  reference: DatasetReference;
  role: DatasetRole;
}

/** Each dataset's questions, then its examples. The link format depends on this order. */
export function listDatasetUses({ datasets }: Experiment): DatasetUse[] {
  return datasets.flatMap(({ source, pin, config, split, mapping, classes, demos }): DatasetUse[] => {
    const part = { ...(config && { config }), ...(split && { split }) };
    const reference = { source, pin, ...part, ...(mapping && { mapping }), ...(classes && { classes }) };
    return [{ reference, role: "questions" }, ...(demos ? [{ reference: demos, role: "demos" as const }] : [])];
  });
}

export function isFile({ source }: DatasetReference): boolean {
  return sourceKind(source) === "file";
}
