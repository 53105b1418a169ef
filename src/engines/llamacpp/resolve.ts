// From a GGUF model's name to its pinned files, and where it will run.
import { Wllama } from "@wllama/wllama";
import { messageOf } from "../../core/errors.ts";
import { megabytes } from "../../core/format-text.ts";
import { asMessages } from "../../core/messages-as-text.ts";
import type { Prompt } from "../../core/model.ts";
import type { Site } from "../../io/download.ts";
import { approximateTokenizer } from "../approximate-tokenizer.ts";
import { getModelEntry } from "../catalogue/catalogue.ts";
import { ALL_CAPABILITIES } from "../engine.ts";
import type {
  AddProgress,
  DownloadProgress,
  Host,
  ModelSource,
  PromptRenderer,
  ResolvedModel,
  Transfer,
} from "../engine.ts";
import { withModelName } from "../files/errors.ts";
import type { GgufRecord } from "../files/gguf-records.ts";
import { PRACTICE_GGUF } from "../gguf-name.ts";
import { checkArchitecture, checkFits, findUsableGpu } from "./backends/browser-limits.ts";
import { fetchGguf, openGguf, type OpenOptions } from "./files/open.ts";
import { countStoredBytes, totalBytes } from "./files/store.ts";
import { loadModel } from "./load.ts";
import { PromptWriter } from "./prompt-writer.ts";

/** A header that is not stored is worth only a short wait. */
const RENDERER_TIMEOUT_MS = 10_000;

export async function resolveModel(source: ModelSource, host: Host): Promise<ResolvedModel> {
  const { site, signal, onStatus, onBytes, estimateOnly, llamaServer = false } = host;
  const { name } = source;
  const record = await open(source, {
    site,
    signal,
    headerOnly: estimateOnly,
    stores: !llamaServer,
    onProgress(bytes, total) {
      onStatus?.(`Reading ${name}: ${megabytes(bytes)} of ${megabytes(total)} MB`);
      onBytes?.(bytes, total);
    },
  });
  const gpu = llamaServer ? undefined : await findUsableGpu(record, host.allowsSoftwareGpu);
  const writer = new PromptWriter(record.header);
  const { note } = await getModelEntry(name);
  return {
    source: { name, pin: record.pin },
    // llama.cpp gives no probabilities for a prompt's own tokens.
    capabilities: { ...ALL_CAPABILITIES, cloze: false, ...(!writer.template && { chat: null }) },
    report: { llamaCpp: llamaServer ? "llama-server" : Wllama.getLibllamaVersion(), ...(gpu && { gpu }) },
    notes: note === undefined ? [] : [note],
    tokenizer: (wanted) =>
      Promise.resolve({
        ...approximateTokenizer((prompt) => writer.render(prompt)),
        context: Math.min(wanted, record.header.maxContext),
      }),
    async bytesToDownload() {
      const isHere = name === PRACTICE_GGUF || name.startsWith("./");
      return isHere ? 0 : totalBytes(record) - (await countStoredBytes(record.files));
    },
    load: (options) => loadModel(record, writer, { ...options, site, signal, llamaServer, onGpu: gpu !== undefined }),
  };
}

export async function downloadModel(name: string, transfer: Transfer, onProgress: DownloadProgress): Promise<void> {
  const options = { ...transfer, onProgress };
  await fetchGguf(await open({ name, pin: null }, options), options);
}

export async function addModel(
  name: string,
  chosen: File[] | undefined,
  site: Site,
  onProgress: AddProgress,
): Promise<string> {
  await open({ name, pin: null }, { site, chosen, onProgress: (bytes) => onProgress(bytes) });
  return name;
}

export async function promptRenderer(source: ModelSource, site: Site): Promise<PromptRenderer> {
  try {
    const signal = AbortSignal.timeout(RENDERER_TIMEOUT_MS);
    const writer = new PromptWriter((await openGguf(source, { site, signal, headerOnly: true })).header);
    return { render: (prompt: Prompt) => writer.render(prompt), problem: null };
  } catch (error) {
    return { render: asMessages, problem: messageOf(error) };
  }
}

/** Refuses a model that this browser cannot run, unless llama-server is to run it. */
function open(source: ModelSource, options: OpenOptions): Promise<GgufRecord> {
  async function check(record: GgufRecord): Promise<void> {
    checkFits(record, (await findUsableGpu(record)) !== undefined);
    if (!options.headerOnly) await checkArchitecture(record);
  }
  return openGguf(source, { ...options, ...(options.stores !== false && { check }) }).catch(withModelName(source.name));
}
