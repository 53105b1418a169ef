// llama.cpp in the browser: on the processor, or on its WebGPU back end.
import { type LoadModelParams, Wllama, WllamaRuntimeError } from "@wllama/wllama";
import { messageOf } from "../../../core/errors.ts";
import { sum } from "../../../core/lists.ts";
import type { LoadOptions } from "../../engine.ts";
import { GpuFault } from "../../errors.ts";
import type { GgufHeader } from "../../files/gguf-records.ts";
import { usefulThreads } from "../../threads.ts";
import type { Backend } from "./backend.ts";
import { MOST_MEMORY_BYTES, TINY_MODEL_BYTES } from "./browser-limits.ts";
import { requestCompletion, startWllama } from "./wllama.ts";

/** Larger passes are faster, but a run shows progress and can be stopped only between them. */
const PASS_TOKENS = { largeModel: 64, smallModel: 256, webgpu: 512 };
/** WebAssembly has no 16-bit numbers, so a 32-bit KV cache is faster. It is used if the total stays below this. */
const MOST_BYTES_WITH_F32_CACHE = 2.5e9;
/** llama.cpp keeps earlier prompts' KV caches, up to 8 GB, and wllama has no setting for that. A restart drops them. */
const MOST_SAVED_BYTES = 1e9;
/** llama.cpp saves the last prompt's KV cache when the next shares under half of it. This share of the text errs high. */
const SHARE_THAT_SAVES = 0.6;

export interface BrowserOptions extends Pick<LoadOptions, "context" | "largestChunk" | "threads" | "onPass"> {
  onGpu: boolean;
}

export async function startInBrowser(files: Blob[], header: GgufHeader, options: BrowserOptions): Promise<Backend> {
  const { context, onGpu, largestChunk = Infinity, onPass } = options;
  const weights = sum(files.map(({ size }) => size));
  const isF32 = !onGpu && weights + 4 * header.cachedValues * context < MOST_BYTES_WITH_F32_CACHE;
  const bytesPerToken = (isF32 ? 4 : 2) * header.cachedValues;
  const mostSavedBytes = Math.min(
    MOST_SAVED_BYTES,
    MOST_MEMORY_BYTES - (onGpu ? 0 : weights + bytesPerToken * context),
  );
  const passTokens = Math.min(PASS_TOKENS[onGpu ? "webgpu" : isF32 ? "smallModel" : "largeModel"], largestChunk);
  const settings: LoadModelParams = {
    // A prompt must be shorter than llama.cpp's context.
    n_ctx: context + 1,
    n_batch: passTokens,
    n_ubatch: passTokens,
    n_parallel: 1,
    n_threads: options.threads ?? (weights > TINY_MODEL_BYTES ? usefulThreads() : 1),
    // Without this, a model with a sliding window cannot go back to a shared prefix.
    swa_full: true,
    warmup: false,
    // Winnow applies the template. llama.cpp would refuse to load a model whose template it cannot parse.
    chat_template: "chatml",
    // wllama does not end the list, as llama.cpp needs, with an empty key.
    ...(header.addsEos && { kv_overrides: { "tokenizer.ggml.add_eos_token": "bool:false", "": "int:0" } }),
    ...(isF32 && { cache_type_k: "f32", cache_type_v: "f32" }),
    // On the processor, flash attention is slower.
    ...(!onGpu && { n_gpu_layers: 0, flash_attn: false }),
  };
  let started = await startWllama(files, settings);
  const device = /WebGPU.* model buffer size/.test(started.log) ? "webgpu" : "cpu";
  let last = { prompt: "", tokens: 0 };
  let savedBytes = 0;

  async function limitSavedPrompts(prompt: string): Promise<void> {
    const shared = Math.ceil(SHARE_THAT_SAVES * Math.max(prompt.length, last.prompt.length));
    if (prompt.slice(0, shared) === last.prompt.slice(0, shared)) return;
    savedBytes += last.tokens * bytesPerToken;
    if (savedBytes <= Math.max(0, mostSavedBytes)) return;
    await started.wllama.exit();
    [started, savedBytes] = [await startWllama(files, settings), 0];
  }

  return {
    build: Wllama.getLibllamaVersion(),
    device,
    threads: started.wllama.getNumThreads(),
    async complete(request, signal) {
      await limitSavedPrompts(request.prompt);
      try {
        const data = await requestCompletion(started, request, () => (onPass?.(passTokens), signal?.aborted ?? false));
        last = { prompt: request.prompt, tokens: data.tokens_evaluated + data.tokens_predicted };
        return data;
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof WllamaRuntimeError)) throw error;
        const message = `llama.cpp failed (${messageOf(error)}). A smaller model or context may fit.`;
        throw device === "webgpu" ? new GpuFault(message) : new Error(message);
      }
    },
    close: () => started.wllama.exit(),
  };
}
