// Another model, for a visitor who cannot run the link's.
import { distance } from "fastest-levenshtein";
import { isPractice } from "../engines/catalogue/built-in-models.ts";
import { findF32Variant, findGpuProblem } from "../engines/catalogue/gpu-requirements.ts";
import type { ModelEntry } from "../engines/catalogue/model-entry.ts";
import { isCustomName } from "../engines/custom-source.ts";
import type { Gpu } from "../engines/gpu.ts";
import type { ModelSpec } from "../experiment/schema.ts";
import { findModelEntry } from "./models.ts";

export interface FallbackModel {
  /** Why the link's model cannot be run. */
  reason: string;
  /** Null where this GPU can run nothing like it. */
  nearest: string | null;
}

/** Null where nothing is known to prevent running the model itself. */
export function findFallbackModel(spec: ModelSpec, models: readonly ModelEntry[], gpu: Gpu): FallbackModel | null {
  const { name, endpoint } = spec;
  const entry = findModelEntry(spec, models);
  // What weights of somebody's own need is known only once they are opened.
  if (endpoint !== undefined || (!entry && isCustomName(name))) return null;
  const reason = entry ? findGpuProblem(entry, gpu)?.problem : `This Winnow has no model ${name}.`;
  if (reason === undefined) return null;

  // The toy says nothing about any other model.
  const runnable = models.filter((model) => !isPractice(model.name) && findGpuProblem(model, gpu) === null);
  const twin = entry && findF32Variant(entry, runnable);
  const remoteness = (model: ModelEntry): number[] => [
    Number(entry !== undefined && entry.family !== "custom" && entry.family !== model.family),
    -sharedWords(entry?.custom?.base ?? name, model.name),
    entry?.memoryMB && model.memoryMB ? Math.abs(Math.log(model.memoryMB / entry.memoryMB)) : Infinity,
    distance(name.slice(0, 200), model.name),
  ];
  const [nearest] = runnable.toSorted((a, b) => compare(remoteness(a), remoteness(b)));
  return { reason, nearest: (twin ?? nearest)?.name ?? null };
}

/** A name goes from its family through its release and size to its quantisation. */
function sharedWords(one: string, other: string): number {
  const [words, others] = [one.toLowerCase().split("-"), other.toLowerCase().split("-")];
  const first = words.findIndex((word, index) => word !== others[index]);
  return first < 0 ? words.length : first;
}

function compare(one: readonly number[], other: readonly number[]): number {
  const first = one.findIndex((value, index) => value !== other[index]);
  return first < 0 ? 0 : (one[first] ?? 0) < (other[first] ?? 0) ? -1 : 1;
}
