// Starts llama.cpp with a model, where it runs best, and checks it.
import { InputError, messageOf } from "../../core/errors.ts";
import { sha256 } from "../../io/hash.ts";
import type { LoadedModel, LoadOptions, Transfer } from "../engine.ts";
import type { GgufRecord } from "../files/gguf-records.ts";
import type { Backend } from "./backends/backend.ts";
import { checkFits, TINY_MODEL_BYTES } from "./backends/browser-limits.ts";
import { startInBrowser } from "./backends/in-browser.ts";
import { startNative } from "./backends/native.ts";
import { fetchGguf } from "./files/open.ts";
import { totalBytes } from "./files/store.ts";
import { LlamaCppModel } from "./model.ts";
import type { PromptWriter } from "./prompt-writer.ts";
import { selfCheck } from "./self-check.ts";

/** Raise this whenever the same request could get a different reply, so that cached replies are not used. */
const ENGINE_REVISION = 2;

type Options = LoadOptions & Transfer & { llamaServer: boolean; onGpu: boolean };
type Checked = Awaited<ReturnType<typeof selfCheck>> & { backend: Backend };

export async function loadModel(record: GgufRecord, writer: PromptWriter, given: Options): Promise<LoadedModel> {
  const { name, pin, header } = record;
  const maxContext = header.maxContext || given.context;
  const { shortContext = Infinity } = header;
  const isLong = Math.min(given.context, maxContext) > shortContext;
  // llama.cpp's context is one token longer than Winnow's, which must not make it a long one.
  const options = { ...given, context: Math.min(given.context, maxContext, isLong ? Infinity : shortContext - 1) };
  const { backend, check, addsBos } = options.llamaServer
    ? await withSelfCheck(await startNative(record, options), record, options)
    : await loadInBrowser(record, options);

  const { build, device, threads } = backend;
  const { context } = options;
  const identity = await sha256(JSON.stringify([ENGINE_REVISION, pin, build, device, isLong]));
  const reuse = options.reuse && check.passed;
  const lacksThreads = device === "cpu" && !crossOriginIsolated && totalBytes(record) > TINY_MODEL_BYTES;
  const report = {
    name,
    engine: "llama.cpp",
    library: await sha256(build),
    build,
    device,
    threads,
    ...(lacksThreads && { isolated: false }),
    template: writer.template?.source ?? "none",
    systemRole: writer.template?.systemRole,
    context,
    selfCheck: check,
    strategy: reuse ? "rewind" : "whole",
  };
  return {
    model: new LlamaCppModel({ identity, backend, writer, addsBos, reuse, context, maxContext }),
    report: { models: [report] },
    noise: check.noise,
    close: () => backend.close(),
  };
}

/** Falls back to the processor if the GPU cannot load the model, or fails the self-check. */
async function loadInBrowser(record: GgufRecord, options: Options): Promise<Checked> {
  const { site, signal, onProgress } = options;
  const onBytes = (bytes: number, total: number): void => onProgress?.({ stage: "downloading", bytes, total });
  const files = await fetchGguf(record, { site, signal, onProgress: onBytes });
  async function start(onGpu: boolean): Promise<Checked> {
    const backend = await startInBrowser(files, record.header, { ...options, onGpu }).catch((error: unknown) => {
      const advice = /alloc|memory/i.test(messageOf(error)) ? " A smaller model or context (--context) may fit." : "";
      throw new InputError(`llama.cpp could not load ${record.name}: ${messageOf(error)}.${advice}`);
    });
    return withSelfCheck(backend, record, options);
  }

  onProgress?.({ stage: "loading" });
  const onGpu = options.onGpu ? await start(true).catch(messageOf) : undefined;
  if (typeof onGpu === "object") {
    if (onGpu.check.passed) return onGpu;
    await onGpu.backend.close();
  }
  try {
    checkFits(record, false);
  } catch (error) {
    const onThisGpu =
      onGpu === undefined ? "" : typeof onGpu === "string" ? `${onGpu} ` : "It fails the self-check on this GPU. ";
    throw new InputError(`${record.name} cannot run here. ${onThisGpu}${messageOf(error)}`);
  }
  return start(false);
}

async function withSelfCheck(backend: Backend, { header }: GgufRecord, { onProgress }: Options): Promise<Checked> {
  onProgress?.({ stage: "checking" });
  try {
    return { backend, ...(await selfCheck(backend, header.bos)) };
  } catch (error) {
    await backend.close();
    throw error;
  }
}
