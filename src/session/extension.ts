// When a run that extends another can keep that run's recorded answers. The page says so first where it cannot.
import { version } from "../../package.json";
import type { EngineReport } from "../engines/report.ts";
import { isServed } from "../engines/servers/access.ts";
import type { RunRecord } from "../results/run-record.ts";

type Gpu = EngineReport["gpu"] | null;

/** Why a new run on `gpu` cannot keep this run's answers. Null if it can. `timed` is the new run's setting. */
export function whyAnswersCannotBeKept(run: RunRecord, gpu: Gpu, timed: boolean): string | null {
  const { opened, migratedFrom, environment, experiment } = run;
  if (opened && opened.count > 0) return "Its file does not add up.";
  if (migratedFrom || environment.winnow !== version)
    return "Another release of Winnow made it, and may have worded its prompts differently.";
  if (environment.gpu && gpuKey(environment.gpu) !== gpuKey(gpu))
    return "It was made on another GPU, and GPUs round differently.";
  if (timed && (opened || !experiment.timed || !environment.reuse))
    return "Its times may come from another computer or another way of running, so they cannot be added to new ones.";
  return null;
}

/** What extending this run will ask again, and why. Null if it will reuse every answer. */
export function describeRepeatedWork(run: RunRecord, gpu: Gpu): string | null {
  const { experiment, environment, opened, arms } = run;
  const isCached = !opened && !experiment.timed && environment.reuse && !environment.fresh;
  const askingAll = (reason: string): string => `${reason} The new run will ask every question again.`;
  // A server's answers are reused only from the shared cache, once a sample of them has been checked.
  if (experiment.models.some(isServed) && !isCached) {
    return askingAll(
      "Winnow cannot check that its server still answers as it did, and a server may charge for each request.",
    );
  }
  const reason = experiment.models.every(isServed) ? null : whyAnswersCannotBeKept(run, gpu, experiment.timed);
  if (reason !== null) return askingAll(reason);
  return !isCached && arms.some(({ fitted }) => "questions" in fitted)
    ? "A fitted method, such as PriDe, answers every question again if its fitted values change. Other answers are reused."
    : null;
}

function gpuKey(gpu: Gpu): string {
  return JSON.stringify([gpu?.vendor, gpu?.architecture, gpu?.description]);
}
