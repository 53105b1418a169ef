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

/** Why extending this run will ask its questions again. Null if it will not. */
export function whyExtendingAsksAgain(run: RunRecord, gpu: Gpu): string | null {
  const { experiment, environment, opened } = run;
  // A server's answers are reused only from the shared cache, once a sample of them has been checked.
  const isCached = !opened && !experiment.timed && environment.reuse && !environment.fresh;
  if (experiment.models.some(isServed) && !isCached)
    return "Winnow cannot check that its server still answers as it did, and a server may charge for each request.";
  return experiment.models.every(isServed) ? null : whyAnswersCannotBeKept(run, gpu, experiment.timed);
}

function gpuKey(gpu: Gpu): string {
  return JSON.stringify([gpu?.vendor, gpu?.architecture, gpu?.description]);
}
