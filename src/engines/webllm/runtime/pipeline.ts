// Drives WebLLM's pipeline through its private members, which no other file uses. The members are those of version
// 0.2.86, and are checked at load.
import type { ChatOptions, MLCEngine, ModelRecord } from "@mlc-ai/web-llm";
import { messageOf } from "../../../core/errors.ts";
import { times } from "../../../core/lists.ts";
import { GpuFault } from "../../errors.ts";
import type { Windows } from "../formats/context-limit.ts";
import { type Backend, type BatchBackend, PAGE_SIZE, type Piece } from "../inference/backend.ts";
import type { RawTokenizer } from "../tokenizer/tokenizer.ts";
import { GpuHealth } from "./gpu-health.ts";

const SEQUENCE = 0;
/** Libraries allow 80 or more, but each row of logits is copied to the CPU, and a row of Llama 3's is 0.5 MB. */
const MAX_BATCH = 32;
const LOST_WHILE_LOADING = "the GPU device was lost while loading";

interface Tensor {
  dtype: string;
  shape: number[];
  view(shape: number[]): Tensor;
  copyFrom(values: number[]): Tensor;
}

type Callable<Result = unknown> = (...values: unknown[]) => Result;
type Forward = Callable<{ get(index: 0): Tensor }>;

interface Pipeline {
  tvm: {
    lib: { webGPUContext: { device: GPUDevice; currAllocatedBytes: number } };
    beginScope(): void;
    endScope(): void;
    attachToCurrentScope(tensor: Tensor): Tensor;
    detachFromCurrentScope<T>(value: T): T;
    getGlobalFunc(name: string): Callable;
    makeShapeTuple(values: number[]): unknown;
    empty(shape: number[], type: "int32", device: unknown): Tensor;
    scalar(value: number, type: "int64"): unknown;
  };
  device: { sync(): Promise<void> };
  tokenizer: RawTokenizer & { constructor: { fromJSON(json: ArrayBuffer): Promise<RawTokenizer> } };
  vm: { getFunction(name: string): Callable };
  params: unknown;
  kvCache: { dispose(): void };
  kvStateKind: string;
  /** Present for models with their own forward program, such as gemma-4. */
  artifact?: unknown;
  prefillChunkSize: number;
  contextWindowSize: number;
  slidingWindowSize: number;
  filledKVCacheLength: number;
  resetChat(): void;
  getTokensEmbeddings(ids: number[]): Tensor;
  forwardKnownTokens(ids: number[], isPrefill: boolean): Promise<Tensor>;
  copyTensorToCPUBytes(tensor: Tensor): Promise<Uint8Array>;
}

const EXPECTED_MEMBERS = {
  "tvm.lib.webGPUContext.device": "object",
  "tvm.lib.webGPUContext.currAllocatedBytes": "number",
  "tvm.getGlobalFunc": "function",
  "vm.getFunction": "function",
  "device.sync": "function",
  "tokenizer.constructor.fromJSON": "function",
  kvStateKind: "string",
  prefillChunkSize: "number",
  contextWindowSize: "number",
  slidingWindowSize: "number",
  filledKVCacheLength: "number",
  resetChat: "function",
  getTokensEmbeddings: "function",
  forwardKnownTokens: "function",
  copyTensorToCPUBytes: "function",
};

export class WebLLMBackend implements Backend {
  readonly maxChunk: number;
  readonly canRewind: boolean;
  /** The metadata compiled into the library. */
  readonly metadata: Windows & { max_batch_size?: number };
  readonly engine: MLCEngine;
  readonly #pipeline: Pipeline;
  readonly #device: GPUDevice;
  readonly #health: GpuHealth;
  /** The first failure. After any failure the runtime cannot be trusted. */
  #fault: Error | null = null;
  /** Rejects the pass in flight, which would never settle on a lost device. Null between passes. */
  #interrupt: ((fault: Error) => void) | null = null;

  static async load(record: ModelRecord, options: ChatOptions): Promise<WebLLMBackend> {
    const { MLCEngine } = await import("@mlc-ai/web-llm");
    const engine = new MLCEngine({ appConfig: { model_list: [record], cacheBackend: "cache" } });
    await engine.reload(record.model_id, options).catch((error: unknown) => {
      throw error instanceof Error && error.name === "DeviceLostError" ? new GpuFault(LOST_WHILE_LOADING) : error;
    });
    const { loadedModelIdToPipeline } = engine as unknown as { loadedModelIdToPipeline?: Map<string, unknown> };
    // If the device is lost while files are still being read, WebLLM abandons the load without an error.
    if (loadedModelIdToPipeline?.size === 0) throw new GpuFault(LOST_WHILE_LOADING);
    return new WebLLMBackend(engine, checkPipeline(loadedModelIdToPipeline?.get(record.model_id)));
  }

  private constructor(engine: MLCEngine, pipeline: Pipeline) {
    this.engine = engine;
    this.#pipeline = pipeline;
    this.maxChunk = pipeline.prefillChunkSize;
    this.canRewind =
      pipeline.kvStateKind === "kv_cache" && pipeline.slidingWindowSize === -1 && pipeline.artifact === undefined;
    this.#device = pipeline.tvm.lib.webGPUContext.device;
    this.#health = new GpuHealth(this.#device, (cause) => this.#fail(cause));
    this.metadata = this.#scoped(() => JSON.parse(String(pipeline.vm.getFunction("_metadata")())) as object);
  }

  /** Builds a tokenizer with WebLLM's bundled library. It replaces the pipeline's, and is unloaded with the model. */
  async replaceTokenizer(json: ArrayBuffer): Promise<RawTokenizer> {
    const loaded = this.#pipeline.tokenizer;
    loaded.dispose();
    return (this.#pipeline.tokenizer = (await loaded.constructor.fromJSON(json)) as Pipeline["tokenizer"]);
  }

  get allocatedBytes(): number {
    return this.#pipeline.tvm.lib.webGPUContext.currAllocatedBytes;
  }

  clear(): void {
    this.#scoped(() => this.#pipeline.resetChat());
  }

  pop(count: number): void {
    this.#callKvCache("popn", SEQUENCE, count);
    this.#pipeline.filledKVCacheLength -= count;
  }

  append(ids: Int32Array): Promise<void> {
    return this.#forward(ids, () => this.#pipeline.device.sync());
  }

  appendAndRead(ids: Int32Array): Promise<Float32Array> {
    return this.#forward(ids, (logits) => this.#read(logits));
  }

  /** Replaces WebLLM's single-sequence KV cache with an empty one for many. Null if the model cannot batch. */
  allowBatches(pagesFor: (bytesPerToken: number) => number): BatchBackend | null {
    if (!this.canRewind) return null;
    const pipeline = this.#pipeline;
    const { tvm, vm } = pipeline;
    return this.#scoped(() => {
      const maxBatch = Math.min(MAX_BATCH, this.metadata.max_batch_size ?? 1);
      // The self-check puts three sequences in one pass.
      if (maxBatch < 3) return null;

      const before = this.allocatedBytes;
      pipeline.kvCache.dispose();
      // The memory just freed gives the cache's bytes per token for any architecture, or a slight overestimate.
      const pages = pagesFor(Math.max(1, before - this.allocatedBytes) / pipeline.contextWindowSize);
      const slidingWindow = 0;
      const sizes = [maxBatch, pages * PAGE_SIZE, this.maxChunk, PAGE_SIZE, slidingWindow];
      const cache = vm.getFunction("create_tir_paged_kv_cache")(...sizes.map((size) => tvm.makeShapeTuple([size])));
      pipeline.kvCache = tvm.detachFromCurrentScope(cache as Pipeline["kvCache"]);
      pipeline.resetChat();
      return {
        maxChunk: this.maxChunk,
        maxBatch,
        pages,
        clear: () => this.clear(),
        fork: (parent, child, length) => this.#callKvCache("fork_sequence", parent, child, length),
        trim: (sequence, count) => this.#callKvCache("popn", sequence, count),
        remove: (sequence) => this.#callKvCache("remove_sequence", sequence),
        forward: (pieces) => this.#guarded(() => this.#forwardBatch(pieces)),
      };
    });
  }

  /** Resolves once the finished passes are known to have had no GPU error. The next pass may be running. */
  async confirmHealthy(): Promise<void> {
    await this.#health.checksEnded();
    if (this.#fault) throw this.#fault;
  }

  /** After a fault the runtime cannot unload safely, but destroying the device frees its memory. */
  async unload(): Promise<void> {
    if (this.#fault) this.#device.destroy();
    else await this.engine.unload();
  }

  async #forwardBatch(pieces: readonly Piece[]): Promise<Float32Array[]> {
    const pipeline = this.#pipeline;
    const { tvm, vm, device, kvCache, params } = pipeline;
    const ids: number[] = [];
    const positions = pieces.flatMap((piece) => {
      const end = ids.push(...piece.ids);
      return times(piece.reads, (index) => end - piece.reads + index);
    });
    const embeddings = pipeline.getTokensEmbeddings(ids);
    const [, ...hidden] = embeddings.shape;
    // TVM treats any pass with one token per sequence as decoding, which returns a row of logits per sequence.
    const decodes = ids.length === pieces.length;
    const call = (name: string, ...inputs: Tensor[]): Tensor =>
      (vm.getFunction(name) as Forward)(...inputs, kvCache, params).get(0);

    const sequences = tvm.makeShapeTuple(pieces.map(({ sequenceId }) => sequenceId));
    const lengths = tvm.makeShapeTuple(pieces.map((piece) => piece.ids.length));
    tvm.getGlobalFunc("vm.builtin.kv_state_begin_forward")(kvCache, sequences, lengths);
    const wanted = positions.length > 0 ? positions : [0];
    const logits = decodes
      ? call(ids.length === 1 ? "decode" : "batch_decode", embeddings.view([ids.length, 1, ...hidden]))
      : call(
          "batch_prefill",
          embeddings.view([1, ids.length, ...hidden]),
          tvm.empty([wanted.length], "int32", device).copyFrom(wanted),
        );
    tvm.getGlobalFunc("vm.builtin.kv_state_end_forward")(kvCache);

    if (positions.length === 0) return device.sync().then(() => []);
    const all = await this.#read(logits);
    const width = all.length / (decodes ? ids.length : positions.length);
    const rows = positions.map((position, index) => (decodes ? position : index));
    return rows.map((row) => all.subarray(row * width, (row + 1) * width));
  }

  async #forward<T>(ids: Int32Array, finish: (logits: Tensor) => Promise<T>): Promise<T> {
    const pipeline = this.#pipeline;
    // WebLLM does not check this, and an overflow corrupts its runtime.
    if (pipeline.filledKVCacheLength + ids.length > pipeline.contextWindowSize) {
      throw new RangeError("The pass would overflow the context.");
    }
    return this.#guarded(async () =>
      finish(pipeline.tvm.attachToCurrentScope(await pipeline.forwardKnownTokens(Array.from(ids), true))),
    );
  }

  async #read(logits: Tensor): Promise<Float32Array> {
    if (logits.dtype !== "float32") throw new Error(`the logits are ${logits.dtype}, not float32`);
    const bytes = await this.#pipeline.copyTensorToCPUBytes(logits);
    return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.byteLength / Float32Array.BYTES_PER_ELEMENT);
  }

  #callKvCache(action: string, ...integers: number[]): void {
    const { tvm, kvCache } = this.#pipeline;
    // A plain number would be passed as a float.
    const values = integers.map((integer) => tvm.scalar(integer, "int64"));
    this.#scoped(() => tvm.getGlobalFunc(`vm.builtin.kv_state_${action}`)(kvCache, ...values));
  }

  /** Runs `action` in a TVM scope, which frees the TVM objects created in it. */
  #scoped<T>(action: () => T): T {
    this.#checkIdle();
    try {
      this.#pipeline.tvm.beginScope();
      const result = action();
      this.#pipeline.tvm.endScope();
      return result;
    } catch (error) {
      throw this.#fail(messageOf(error));
    }
  }

  /** Runs a pass in a TVM scope. A GPU fault rejects it at once. */
  async #guarded<T>(pass: () => Promise<T>): Promise<T> {
    this.#checkIdle();
    const { tvm } = this.#pipeline;
    const scoped = async (): Promise<T> => {
      tvm.beginScope();
      const result = await pass();
      tvm.endScope();
      this.#health.startCheck();
      return result;
    };
    try {
      return await new Promise<T>((resolve, reject) => {
        this.#interrupt = reject;
        scoped().then(resolve, (error: unknown) => this.#fail(messageOf(error)));
      });
    } finally {
      this.#interrupt = null;
    }
  }

  #checkIdle(): void {
    if (this.#fault) throw this.#fault;
    // Overlapping calls would share TVM's one stack of scopes.
    if (this.#interrupt) throw new Error("The GPU was given work in the middle of a pass.");
  }

  #fail(cause: string): Error {
    this.#fault ??= new GpuFault(
      `The GPU failed: ${cause}. Close other programs that use it, or choose a smaller model or context. ` +
        "Answers so far are kept, so running again picks up from here.",
    );
    this.#interrupt?.(this.#fault);
    return this.#fault;
  }
}

function checkPipeline(pipeline: unknown): Pipeline {
  for (const [path, type] of Object.entries(EXPECTED_MEMBERS)) {
    const member = path
      .split(".")
      .reduce((owner, key) => (owner as Record<string, unknown> | undefined)?.[key], pipeline);
    if (typeof member !== type) {
      throw new Error(`This WebLLM has no pipeline.${path}. Winnow needs @mlc-ai/web-llm 0.2.86: run "npm ci".`);
    }
  }
  return pipeline as Pipeline;
}
