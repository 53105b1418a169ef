import { z } from "zod";

export const EXPERIMENT_VERSION = 2;

const version1 = z.looseObject({ version: z.literal(1) });
/** An experiment that a run stored is pinned, and has every default written out. */
const stored = version1.extend({
  timed: z.boolean(),
  datasets: z.array(z.looseObject({ pin: z.string(), shuffle: z.boolean(), skipReferring: z.boolean() })),
});

export function wasStoredInVersion1(value: unknown): boolean {
  return stored.safeParse(value).success;
}

/**
 * Upgrades a version 1 experiment. A stored experiment gains the setting that it ran with, and a hand-written one gets
 * the current defaults.
 */
export function migrateExperiment(value: unknown): unknown {
  if (!version1.safeParse(value).success) return value;
  const ranWith = wasStoredInVersion1(value) && { questionsPerDraw: null };
  return { ...ranWith, ...(value as object), version: EXPERIMENT_VERSION };
}
