// Making room in the command's profile, which has no Library to do it in.
import type { Bridge } from "./client.ts";

export interface CleanUp {
  models: string[];
  answers: boolean;
  /** Those that are not finished too. */
  runs: boolean;
}

export interface Stored {
  models: { name: string; bytes: number }[];
  answers: number;
  runs: number;
  bytes: number;
  /** Whether the browser keeps it when the disk is nearly full. */
  persistent: boolean;
}

/** Returns what is left. */
export function cleanUp(bridge: Bridge, wanted: CleanUp): Promise<Stored> {
  return bridge.call(async (service, site) => {
    for (const name of wanted.models) await service.deleteModel(name, site);
    if (wanted.answers) await service.clearAnswers();
    if (wanted.runs) for (const { id } of await service.listRuns()) await service.deleteRun(id);
    const models = (await service.listDownloads(site)).flatMap(({ name, storedBytes: bytes }) =>
      bytes > 0 ? { name, bytes } : [],
    );
    const { usage = 0 } = await navigator.storage.estimate();
    const [answers, runs] = [await service.countAnswers(), (await service.listRuns()).length];
    return { models, answers, runs, bytes: usage, persistent: await navigator.storage.persisted() };
  });
}
