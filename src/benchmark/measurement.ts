import type { Cost } from "../core/item.ts";
import type { Environment } from "../results/run-record.ts";

export const WAYS = {
  winnow: "Winnow",
  unbatched: "Winnow, one sequence",
  "no-reuse": "--no-reuse",
  "public-api": "WebLLM's public API",
} as const;
export type Way = keyof typeof WAYS;

/** One run to measure. It starts with an empty answer cache, and leaves nothing behind. */
export interface Task {
  experiment: unknown;
  way: Way;
  /** Addresses of sets that were read elsewhere. */
  sets?: string[];
  /** Has a backend that only counts stand in for the GPU. */
  counting?: {
    /** The room in its KV cache. */
    tokens: number;
    /** Works out the floor too, which takes time. */
    floor?: boolean;
    /** The address of `{ file, config }`: a tokenizer to use in place of the model's. */
    tokenizer?: string;
  };
  /** Runs it a second time on the answer cache, and then on the counting backend with the same replies. */
  recheck?: boolean;
}

export interface Measurement {
  way: Way;
  cost: Cost;
  environment: Environment;
  /** The part of `cost.seconds` in which a pass was under way. */
  gpuSeconds: number;
  /** With a real model: GPU memory after each wave. */
  gpuBytes: number[];
  /** With a real model: by a hash of the request, the probabilities of its labels. */
  probabilities: Record<string, number[]>;
  /** With the counting backend: the most tokens' worth of pages in use at once. */
  peakTokens?: number;
  floor?: number;
  recheck?: { again: Cost; counted: Cost };
}

/** The largest difference in any label's probability, over the requests that both runs made. NaN if there are none. */
export function largestDifference(a: Measurement, b: Measurement): { difference: number; requests: number } {
  const gaps = Object.entries(a.probabilities).flatMap(([key, ours]) => {
    const theirs = b.probabilities[key];
    return theirs ? Math.max(...ours.map((share, label) => Math.abs(share - (theirs[label] ?? NaN)))) : [];
  });
  return { difference: gaps.reduce((most, gap) => Math.max(most, gap), gaps[0] ?? NaN), requests: gaps.length };
}
