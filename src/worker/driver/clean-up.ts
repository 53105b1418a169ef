// `winnow clean`, inside the command's browser profile.
import type { Service } from "../service/service.ts";

export interface CleanUp {
  models: string[];
  answers: boolean;
  /** Unfinished and damaged runs too. */
  runs: boolean;
}

export interface Stored {
  models: { name: string; bytes: number }[];
  answers: number;
  runs: number;
  /** The ids of the runs whose records are damaged. They are not counted in `runs`. */
  damagedRuns: string[];
  bytes: number;
  /** Whether the browser keeps all this when the disk is nearly full. */
  persistent: boolean;
}

/** Returns what is left. */
export async function cleanUp({ models, answers, runs, damage }: Service, wanted: CleanUp): Promise<Stored> {
  for (const name of wanted.models) await models.remove(name);
  if (wanted.answers) await answers.clear();
  const damagedRuns = (await damage.listUnlisted()).filter((entry) => entry.kind === "run");
  if (wanted.runs) for (const { id } of [...(await runs.list()), ...damagedRuns]) await runs.remove(id);
  return {
    models: (await models.listStored()).flatMap(({ name, storedBytes: bytes }) => (bytes > 0 ? { name, bytes } : [])),
    answers: await answers.count(),
    runs: (await runs.list()).length,
    damagedRuns: wanted.runs ? [] : damagedRuns.map(({ id }) => id),
    bytes: (await navigator.storage.estimate()).usage ?? 0,
    persistent: await navigator.storage.persisted(),
  };
}
