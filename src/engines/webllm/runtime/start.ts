import type { LoadOptions } from "../../engine.ts";
import { type BarrierStatus, batchPassed, type SelfCheck, type Strategy } from "../../report.ts";
import { layerWindowOf, type Windows } from "../formats/context-limit.ts";
import { BatchScheduler } from "../inference/batch-scheduler.ts";
import { CachedSequence } from "../inference/cached-sequence.ts";
import { type ChunkOptions, ChunkSizer } from "../inference/chunk-sizer.ts";
import { pagesToAllocate } from "../inference/kv-cache-size.ts";
import type { Scheduler } from "../inference/scheduler.ts";
import { SerialScheduler } from "../inference/serial-scheduler.ts";
import type { TextTools } from "../tokenizer/load-tokenizer.ts";
import { isRaceFree } from "./attention-race-fix.ts";
import type { WebLLMBackend } from "./pipeline.ts";
import { selfCheck } from "./self-check.ts";

export interface Runtime extends TextTools {
  backend: WebLLMBackend;
}

export interface StartOptions extends ChunkOptions, Pick<LoadOptions, "context" | "reuse" | "batch"> {
  f16: boolean;
  mergeBarrier: BarrierStatus;
  /** From the model's config. */
  windows: Windows;
}

export interface StartedRuntime extends Runtime {
  check: SelfCheck;
  strategy: Strategy;
  /** The sliding window of some layers, if prompts can be longer than it. */
  slidingWindow?: number;
  scheduler: Scheduler;
}

/** Loads and self-checks a model. Falls back from batches to rewinding to whole prompts as the check requires. */
export async function startRuntime(load: () => Promise<Runtime>, options: StartOptions): Promise<StartedRuntime> {
  const { f16, mergeBarrier, windows, context, reuse, batch = true, largestChunk } = options;
  const runtime = await load();
  const { backend, tokenizer } = runtime;
  const window = layerWindowOf(windows) ?? layerWindowOf(backend.metadata) ?? Infinity;
  const slidingWindow = window < context ? window : undefined;
  const mayFork = reuse && batch && isRaceFree(mergeBarrier) && slidingWindow === undefined;
  const sizer = new ChunkSizer(Math.min(backend.maxChunk, slidingWindow ?? Infinity), options);
  const sequence = new CachedSequence(backend, sizer);

  async function withoutBatches(): Promise<StartedRuntime> {
    // An error inside the runtime leaves it unusable.
    await backend.unload();
    const again = await startRuntime(load, { ...options, batch: false });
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
    strategy === "batched" && batches ? new BatchScheduler(batches, sizer) : new SerialScheduler(sequence, strategy);
  scheduler.forget();
  return { ...runtime, check, strategy, slidingWindow, scheduler };
}

/** The fastest strategy that the self-check and the library's merge kernel allow. */
export function chooseStrategy(check: SelfCheck, barrier: BarrierStatus, reuse: boolean): Strategy {
  if (!check.passed || !isRaceFree(barrier)) return "largest-chunks";
  if (!reuse || check.rewind === null) return "whole";
  return batchPassed(check) ? "batched" : "rewind";
}
