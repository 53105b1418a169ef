import { modelFiles, startWorker } from "virtual:page-files";
import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { withoutFlagHints } from "../core/format-text.ts";
import { modelInFolder, modelInGgufFiles } from "../engines/chosen-files.ts";
import type { ModelProgress } from "../engines/engine.ts";
import { SETTINGS } from "../experiment/settings.ts";
import { validate } from "../experiment/validation.ts";
import type { Site } from "../io/download.ts";
import { unlessAborted } from "../io/unless-aborted.ts";
import type { CheckedModel } from "../session/evaluate.ts";
import { connectTo, toService } from "../worker/connection.ts";
import { checkExperiment } from "./check-experiment.ts";

export interface LoadModelOptions {
  /** The most tokens in a prompt. The model may allow fewer. Default 4,096. */
  context?: number;
  onProgress?: (progress: ModelProgress) => void;
  /** Cancels loading. What has been downloaded is kept. */
  signal?: AbortSignal;
}

export interface BrowserModel extends CheckedModel {
  /** Ends the model's worker, which frees its memory. Calls that are under way reject. */
  close(): void;
}

/** The engines look for built-in models' files under this address, which is never requested. */
const BASE = "https://winnow-eval.invalid/";

const loadOptions = z.strictObject({
  context: SETTINGS.context.schema,
  onProgress: z
    .custom<LoadModelOptions["onProgress"]>((given) => typeof given === "function", "must be a function.")
    .optional(),
  signal: z.instanceof(AbortSignal, { error: "must be an AbortSignal." }).optional(),
});

/**
 * Downloads a model, unless this browser has it, and starts it in a worker. `source` is a name as `--model` takes it,
 * a path on this site, or the files of a GGUF model or of a model's folder.
 */
export async function loadModel(
  source: string | File | FileList | readonly File[],
  options: LoadModelOptions = {},
): Promise<BrowserModel> {
  if (!("Worker" in globalThis)) throw new Error("loadModel needs a browser. In Node, use connectServer.");
  if (!isSecureContext) throw new Error("loadModel works only on https:// and localhost pages.");
  const { context, onProgress, signal } = validate(loadOptions, options, "loadModel");
  const wanted = { ...findModel(source), context };
  signal?.throwIfAborted();

  const site = createSite();
  const connection = connectTo(startWorker(), site);
  const closed = new AbortController();
  const { library } = toService((...call) => unlessAborted(connection.call(...call), closed.signal));
  function close(): void {
    closed.abort(new Error(`The model ${wanted.name} has been closed.`));
    connection.terminate();
  }

  // Progress has a message channel of its own, so it could otherwise arrive after the model.
  let isLoading = true;
  const loading = library.load(wanted, (progress) => isLoading && onProgress?.(progress));
  const loaded = await unlessAborted(loading, signal).catch((error: unknown) => {
    close();
    throw signal?.aborted ? error : reworded(error as Error, site);
  });
  isLoading = false;

  let last: Promise<unknown> = Promise.resolve();
  function inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = last.then(job);
    last = result.catch(() => undefined);
    return result;
  }

  return {
    identity: loaded.identity,
    context: loaded.context,
    nameInResults: loaded.source.name,
    checkExperiment: (experiment) => checkExperiment(loaded, experiment),
    async *answer(requests, signal) {
      const cancel = (): void => void library.cancel().catch(() => undefined);
      const replies = inTurn(() => {
        signal?.throwIfAborted();
        signal?.addEventListener("abort", cancel);
        return library.answer(requests).finally(() => signal?.removeEventListener("abort", cancel));
      });
      yield* await unlessAborted(replies, signal);
    },
    forget: () => void inTurn(() => library.forget()),
    close,
  };
}

function findModel(source: unknown): { name: string; files?: File[] } {
  if (typeof source === "string" && source.trim() !== "") {
    const name = source.trim();
    return { name: /^\.{0,2}\//.test(name) ? new URL(name, document.baseURI).href : name };
  }
  const files = source instanceof FileList ? Array.from(source) : [source].flat();
  if (files.length === 0 || !files.every((file) => file instanceof File))
    throw new InputError('loadModel needs a model\'s name, such as "smollm2-1.7b", or its files.');
  return files[0]?.webkitRelativePath ? modelInFolder(files) : modelInGgufFiles(files);
}

function createSite(): Site {
  const moved = Object.entries(modelFiles()).map(([path, url]) => [BASE + path, url] as const);
  return { base: BASE, relay: null, moved: Object.fromEntries(moved) };
}

/** An app has none of the command's flags, and its own addresses for the built-in models' files. */
function reworded(error: Error, { moved = {} }: Site): Error {
  let message = withoutFlagHints(error.message);
  for (const [placeholder, url] of Object.entries(moved)) message = message.replaceAll(placeholder, url);
  return Object.assign(error, { message });
}
