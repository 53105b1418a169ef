// From a model's name to its pinned files, and a library that fits them.
import { devDependencies } from "../../../package.json";
import { checkPin } from "../../core/check-pin.ts";
import { InputError } from "../../core/errors.ts";
import { megabytes } from "../../core/format-text.ts";
import { sum } from "../../core/lists.ts";
import { DownloadError } from "../../io/download.ts";
import { isOutOfSpace } from "../../io/out-of-space.ts";
import { allModels, findCustomEntry, getModelEntry } from "../catalogue/catalogue.ts";
import { findF32Variant, findGpuProblem } from "../catalogue/gpu-requirements.ts";
import { type ModelEntry, shipsWithWinnow } from "../catalogue/model-entry.ts";
import { ALL_CAPABILITIES } from "../engine.ts";
import type { DownloadProgress, Host, ModelSource, ResolvedModel, Transfer } from "../engine.ts";
import { GpuFault, ModelLoadError } from "../errors.ts";
import { withModelName } from "../files/errors.ts";
import { type Gpu, probeGpu } from "../gpu.ts";
import type { OpenOptions } from "./custom-models/open.ts";
import { fetchLibrary } from "./downloads/libraries-and-shards.ts";
import { measureStored } from "./downloads/stored-models.ts";
import { resolveContext } from "./formats/context-limit.ts";
import type { ModelDescription } from "./formats/model-config.ts";
import { withFittingLibrary } from "./libraries/match.ts";
import { publishedLibraries } from "./libraries/published.ts";
import { describeModel, fetchWeights } from "./model-files.ts";

export async function resolveModel({ name, pin }: ModelSource, host: Host): Promise<ResolvedModel> {
  const { site, signal, onStatus, onBytes } = host;
  const named = await getModelEntry(name);
  await gpuFor(named, host);
  const { entry, files } = await pinModel(named, pin, {
    site,
    signal,
    checkEntry: (opened) => gpuFor(opened, host),
    onProgress(bytes, total) {
      onStatus?.(`Reading ${named.name}: ${megabytes(bytes)} MB`);
      onBytes?.(bytes, total);
    },
  });
  const gpu = await gpuFor(entry, host);
  return {
    source: { name: entry.name, pin: files.hash },
    capabilities: ALL_CAPABILITIES,
    report: { webllm: devDependencies["@mlc-ai/web-llm"], gpu },
    notes: entry.note === undefined ? [] : [entry.note],
    async tokenizer(wanted) {
      const { encoder } = await (await import("./tokenizer/load-tokenizer.ts")).loadTextTools(files);
      return { encoder, context: resolveContext(entry, files.chatConfig, wanted).context };
    },
    async bytesToDownload() {
      if (shipsWithWinnow(entry)) return 0;
      const [stored] = await measureStored([entry], site);
      return sum(files.manifest.records.map(({ nbytes }) => nbytes)) - (stored?.bytes ?? 0);
    },
    async load(options) {
      const { loadModel } = await import("./load.ts");
      const settings = { ...options, site, signal, gpu: gpu ?? (await probeGpu()) };
      return loadModel(entry, files, settings).catch((error: unknown) => {
        throw mayBeDueToStoredFiles(error, entry) ? new ModelLoadError(entry.name, error) : error;
      });
    },
  };
}

export async function downloadModel(name: string, transfer: Transfer, onProgress: DownloadProgress): Promise<void> {
  const stored = await findCustomEntry(name, null);
  const { entry, files } = await pinModel(await getModelEntry(name), stored?.custom?.pin ?? null, transfer);
  await fetchLibrary(entry, transfer);
  await fetchWeights(entry, files.manifest, transfer, onProgress);
}

/** Whether damage to the model's downloaded files could explain a failure to load. */
export function mayBeDueToStoredFiles(error: unknown, entry: ModelEntry): boolean {
  const hasOtherCause = [GpuFault, DownloadError, InputError].some((kind) => error instanceof kind);
  return !hasOtherCause && !isOutOfSpace(error) && !shipsWithWinnow(entry);
}

/** Returns the files that the pin was taken from, so that the same files are loaded. */
export async function pinModel(
  named: ModelEntry,
  pin: string | null,
  options: OpenOptions,
): Promise<{ entry: ModelEntry; files: ModelDescription }> {
  const transfer = { site: options.site, signal: options.signal };
  const entry =
    named.family === "custom" || named.quantization
      ? await (await import("./custom-models/open.ts")).openCustomModel(named.name, pin, options)
      : named;
  const files = await describeModel(entry, transfer);
  checkPin(entry.name, pin, files.hash);
  if (!entry.record || !files.mlcConfig) return { entry, files };
  const fitted = withFittingLibrary(entry, files.mlcConfig, await allModels(), publishedLibraries(transfer));
  return { entry: await fitted.catch(withModelName(entry.name)), files };
}

/** This browser's GPU. Throws if it cannot run the model, except for an estimate, which needs no GPU. */
async function gpuFor(entry: ModelEntry, { estimateOnly }: Host): Promise<Gpu | undefined> {
  try {
    const gpu = await probeGpu();
    const found = findGpuProblem(entry, gpu, entry.f16 ? findF32Variant(entry, await allModels()) : undefined);
    if (found) throw new Error(`${found.problem} ${found.advice}`);
    return gpu;
  } catch (error) {
    if (estimateOnly) return undefined;
    throw error;
  }
}
