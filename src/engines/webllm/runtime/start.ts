import type { BarrierStatus, SelfCheck, Strategy } from "../../report.ts";
import { BatchScheduler } from "../inference/batch-scheduler.ts";
import type { Scheduler } from "../inference/scheduler.ts";
import { pagesToAllocate } from "../inference/kv-cache-size.ts";
import { type PaceOptions, Pacer } from "../inference/pacer.ts";
import { CachedSequence } from "../inference/cached-sequence.ts";
import { SerialScheduler } from "../inference/serial-scheduler.ts";
import type { Tokenizer } from "../tokenizer/tokenizer.ts";
import { chooseStrategy } from "./choose-strategy.ts";
import { isRaceFree } from "./merge-barrier.ts";
import type { WebLLMBackend } from "./pipeline.ts";
import { selfCheck } from "./self-check.ts";
import { layerWindowOf, type Windows } from "./sliding-window.ts";

export interface Runtime {
  backend: WebLLMBackend;
  tokenizer: Tokenizer;
}

export interface StartOptions extends PaceOptions {
  f16: boolean;
  mergeBarrier: BarrierStatus;
  /** From the model's config. */
  windows: Windows;
  context: number;
  reuse: boolean;
  batch: boolean;
}

export interface Started extends Runtime {
  check: SelfCheck;
  strategy: Strategy;
  /** The sliding window of some layers, if prompts can be longer than it. */
  slidingWindow?: number;
  scheduler: Scheduler;
}

/**
 * Loads a model and runs the self-check. Falls back from batches to rewinding to whole prompts as the check requires.
 */
export async function start(load: () => Promise<Runtime>, options: StartOptions): Promise<Started> {
  const { f16, mergeBarrier, windows, context, reuse, batch, largestChunk } = options;
  const runtime = await load();
  const { backend, tokenizer } = runtime;
  const window = layerWindowOf(windows) ?? layerWindowOf(backend.metadata) ?? Infinity;
  const slidingWindow = window < context ? window : undefined;
  const mayFork = reuse && batch && isRaceFree(mergeBarrier) && slidingWindow === undefined;
  const pacer = new Pacer(Math.min(backend.maxChunk, slidingWindow ?? Infinity), options);
  const sequence = new CachedSequence(backend, pacer);

  async function withoutBatches(): Promise<Started> {
    // An error inside the runtime leaves it unusable.
    await backend.unload();
    const again = await start(load, { ...options, batch: false });
    return { ...again, check: { ...again.check, batch: "failed" } };
  }

  let batches = null;
  try {
    // A cap on passes means that the GPU was lost before, perhaps for lack of memory.
    const extraBytes = largestChunk === undefined ? undefined : 0;
    if (mayFork) batches = backend.allowBatches((perToken) => pagesToAllocate(context, perToken, extraBytes));
  } catch {
    return withoutBatches();
  }
  const check = await selfCheck(sequence, tokenizer, f16, batches);
  if (check.batch === "failed") return withoutBatches();
  try {
    await backend.confirmHealthy();
  } catch (error) {
    if (check.batch === undefined) throw error;
    return withoutBatches();
  }

  const strategy = chooseStrategy(check, mergeBarrier, reuse);
  const scheduler =
    strategy === "batched" && batches ? new BatchScheduler(batches, pacer) : new SerialScheduler(sequence, strategy);
  scheduler.forget();
  return { ...runtime, check, strategy, slidingWindow, scheduler };
}
