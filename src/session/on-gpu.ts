// One model's time on the GPU, watched for hangs.
import { isInputError, messageOf } from "../core/errors.ts";
import { shipsWithWinnow } from "../engines/webllm/downloads/stored-models.ts";
import { GpuFault } from "../engines/gpu-fault.ts";
import { type LoadedModel, loadModel, type LoadOptions } from "../engines/webllm/load.ts";
import { DownloadError } from "../io/download.ts";
import type { PinnedModel } from "./pin.ts";
import type { RunContext } from "./run.ts";
import { isOutOfSpace, type Space } from "../recovery/quota-guard.ts";

/** A downloaded model would not load, for no reason that rules out its stored files. */
export class Unloadable extends Error {
  readonly model: string;

  constructor(model: string, cause: unknown) {
    super(messageOf(cause), { cause });
    this.model = model;
  }
}

/** Loads the model, gives it to `work`, and unloads it. */
export async function onGpu(
  { entry, files }: PinnedModel,
  options: Omit<LoadOptions, "site" | "signal" | "onPass" | "onProgress">,
  { site, signal, pulse, space, onEvent, load: loadIt = loadModel }: RunContext & { space: Space },
  work: (loaded: LoadedModel) => Promise<void>,
): Promise<void> {
  let isLoaded = false;
  const load = (): Promise<LoadedModel> =>
    loadIt(entry, files, {
      ...options,
      site,
      signal,
      onPass(tokens) {
        // A self-check's first passes compile the shaders.
        pulse?.beat(options.gpu.software || !isLoaded ? "slow" : "usual", tokens);
      },
      onProgress(progress) {
        pulse?.beat(progress.stage === "downloading" ? "idle" : "slow");
        onEvent({ kind: "model", model: entry.name, progress });
      },
    }).catch((error: unknown) => {
      const isKnown =
        error instanceof GpuFault || error instanceof DownloadError || isInputError(error) || isOutOfSpace(error);
      throw isKnown || shipsWithWinnow(entry) ? error : new Unloadable(entry.name, error);
    });

  const loaded = await space.insist(load);
  isLoaded = true;
  try {
    await work(loaded);
  } finally {
    await loaded.unload();
    pulse?.beat("idle");
  }
}
