// `winnow clean`, inside the command's browser profile.
import type { Service } from "../service/service.ts";

export interface CleanUp {
  models: string[];
  answers: boolean;
  /** Unfinished runs too. */
  runs: boolean;
}

export interface Stored {
  models: { name: string; bytes: number }[];
  answers: number;
  runs: number;
  bytes: number;
  /** Whether the browser keeps all this when the disk is nearly full. */
  persistent: boolean;
}

/** Returns what is left. */
export async function cleanUp({ models, answers, runs }: Service, wanted: CleanUp): Promise<Stored> {
  for (const name of wanted.models) await models.remove(name);
  if (wanted.answers) await answers.clear();
  if (wanted.runs) for (const { id } of await runs.list()) await runs.remove(id);
  return {
    models: (await models.listStored()).flatMap(({ name, storedBytes: bytes }) => (bytes > 0 ? { name, bytes } : [])),
    answers: await answers.count(),
    runs: (await runs.list()).length,
    bytes: (await navigator.storage.estimate()).usage ?? 0,
    persistent: await navigator.storage.persisted(),
  };
}
